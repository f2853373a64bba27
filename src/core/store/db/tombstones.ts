import { hashText } from '../../base/hash.ts';
import { foldForComparing } from '../../base/text/normalize.ts';
import type { Db } from './db.ts';
import { readValue } from './key-values.ts';

/**
 * What a tombstone stands for, and the value that is hashed: a memory's uid; the text of a memory; the agent's own id
 * of a session, message or action; a project's uid, its folder or the id of one of its sessions. A project's history is
 * barred only up to the time of the purge.
 */
export type TombstoneKind = 'memory' | 'content' | 'session' | 'message' | 'action' | 'project';

/** The key of the stored time before which history was purged. */
export const HISTORY_FLOOR_KEY = 'history-floor';

export function hashTombstone(kind: TombstoneKind, value: string): string {
  return hashText(kind === 'content' ? foldForComparing(value) : value);
}

export function addTombstone(db: Db, kind: TombstoneKind, value: string, time: number): void {
  db.run(
    'INSERT OR REPLACE INTO tombstones (kind, hash, time) VALUES (?, ?, ?)',
    kind,
    hashTombstone(kind, value),
    time,
  );
}

export interface Tombstones {
  /** When this was purged, if it was. */
  purgedAt(kind: TombstoneKind, value: string): number | undefined;
  historyFloor: number;
}

/** Loads the tombstones once, for checking many things. Most stores have none, and then nothing is hashed. */
export function loadTombstones(db: Db): Tombstones {
  const kinds = new Set(db.column<string>('SELECT DISTINCT kind FROM tombstones'));
  return {
    purgedAt: (kind, value) =>
      kinds.has(kind)
        ? db.value('SELECT time FROM tombstones WHERE kind = ? AND hash = ?', kind, hashTombstone(kind, value))
        : undefined,
    historyFloor: readValue<number>(db, HISTORY_FLOOR_KEY) ?? Number.NEGATIVE_INFINITY,
  };
}
