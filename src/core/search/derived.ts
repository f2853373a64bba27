import type { App } from '../app.ts';

// What search derives from the store beyond the text index. The rest of core reaches it through this file alone.

export function countVectors(_app: App): number {
  return 0;
}

/** Called when an ingest has written all that it read. */
export function deriveAfterIngest(_app: App): void {}

/** Called by `reindex`, and after a purge. */
export function rebuildDerived(_app: App): void {}

/** Embeds what has no vector yet, where a model is ready. It downloads nothing. */
export async function embedMissing(_app: App): Promise<void> {}
