// What search derives from the store beyond the text index. The rest of core reaches it through this file alone.
import type { App } from '../app.ts';
import { countEmbedded, redrawSketches } from '../vectors/vector-store.ts';

/** How many memories and messages have vectors. */
export function countVectors({ db }: App): number {
  return countEmbedded(db, 'memory') + countEmbedded(db, 'message');
}

/** Called by `reindex`, and after a purge. */
export function rebuildDerived({ db }: App): void {
  redrawSketches(db);
}

/** Embeds what has no vector yet, where a model is ready. It downloads nothing, and never changes the store's model. */
export async function embedMissing(app: App): Promise<void> {
  if (app.mayEmbed) await (await import('../vectors/embed-store.ts')).catchUp(app);
}
