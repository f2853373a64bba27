import { AmlError, UsageError } from '../../base/errors.ts';
import { removeFile } from '../../base/files/remove.ts';
import { foldForComparing } from '../../base/text/normalize.ts';
import type { App } from '../app.ts';
import { type Db, IN_LIST } from '../db/db.ts';
import { readValue, writeValue } from '../db/key-values.ts';
import { lockFile, takeLock } from '../db/lock.ts';
import { upgrade } from '../db/migrate.ts';
import { changeBackup, listBackupFiles } from '../housekeeping/change-backups.ts';
import { vacuumStore } from '../housekeeping/vacuum.ts';
import type { Memory } from '../memories/memory.ts';
import { selectMemories } from '../memories/read.ts';
import { refreshBinaryCodes } from '../vectors/vector-store.ts';
import { eraseSelection } from './erase.ts';
import { listSourceFiles, scrubHomeFiles } from './files.ts';
import { listRemains } from './names.ts';
import { lookFor } from './needles.ts';
import { listVersions, type PurgeTarget, type Selection, selectTarget } from './select.ts';

export type { PurgeTarget };

export interface PurgePreview {
  memories: Memory[];
  /** Entries of the journal with earlier texts of memories that stay. */
  versions: number;
  sessions: number;
  messages: number;
  actions: number;
}

export interface PurgeReport extends Omit<PurgePreview, 'memories'> {
  memories: number;
  /** Files that still hold the text and are not aml's to change, such as the agents' transcripts. */
  files: string[];
  /** Other memories that quote the text and say more. They were kept. */
  quotedBy: number[];
  /** How many messages and actions of other projects have the same words. They were kept too. */
  elsewhere: number;
  /** The columns, as `table.column`, that still hold the text of `--matching`, since aml needs the path, id or setting. */
  remains: string[];
  /** Backups that could not be cleaned, being damaged or of a newer format. */
  deletedBackups: string[];
  /**
   * Whether the freed pages were overwritten.
   * If another process was reading, they remain until the next consolidation.
   */
  isWiped: boolean;
}

/** The places outside the store that a purge has to reach. All steps run under the purge's lock. */
export interface OutsideCopies {
  /** The files that were written from the selected rows, and that aml must not change. */
  listFiles(selection: Selection): string[];
  /** Records, in the purge's own transaction, that the copies are still to be cleaned. */
  markCopies(): void;
  /** Cleans aml's own copies once the store is clean, and returns the places that may still hold the text. */
  purgeCopies(): string[];
}

const UNWIPED_KEY = 'purge-unwiped';
const LOCK_WAIT_MS = 120_000;

export function previewPurge({ db }: App, target: PurgeTarget): PurgePreview {
  const selection = db.read(() => select(db, target));
  const memories = selectMemories(
    db,
    `memories.uid ${IN_LIST} ORDER BY memories.id`,
    JSON.stringify(selection.memories),
  );
  return { ...count(selection), memories };
}

/** Removes the target from the store, its journal, indexes and backups, and bars its return. It cannot be undone. */
export function purge(app: App, target: PurgeTarget, outside: OutsideCopies): PurgeReport {
  const { db } = app;
  const release = takeLock(lockFile(app.paths, 'upkeep'), LOCK_WAIT_MS);
  if (!release) throw new AmlError('A consolidation is still running.', 'Nothing was purged; try again when it ends.');
  try {
    // The store comes last: while it has the target, a purge that was cut short can be given again.
    const { needles, memories } = db.read(() => select(db, target));
    const backups = listBackupFiles(app);
    const deletedBackups = backups.filter((file) => !purgeBackup(app, file, target, needles));
    const texts = 'matching' in target ? [] : listVersions(db, memories).map(foldForComparing);
    const foreign = scrubHomeFiles(app, [...needles, ...texts.filter(isDistinctive)], [app.paths.db, ...backups]);
    const report = db.write(() => {
      const selection = select(db, target);
      const files = [...new Set([...listSourceFiles(app, selection), ...outside.listFiles(selection), ...foreign])];
      eraseSelection(app, target, selection);
      markUnwiped(db);
      outside.markCopies();
      lookFor(db, selection.needles);
      return {
        ...count(selection),
        files,
        quotedBy: db.column<number>('SELECT id FROM memories WHERE holds(content)'),
        elsewhere: 'memories' in target ? countHolders(db) : 0,
      };
    });
    const files = [...report.files, ...outside.purgeCopies()];
    const remains = 'matching' in target ? listRemains(db, needles) : [];
    return { ...report, files, remains, deletedBackups, isWiped: finishPurge(app) };
  } finally {
    release();
  }
}

export const markUnwiped = (db: Db): void => writeValue(db, UNWIPED_KEY, true);

/** Whether a purge has deleted its rows and has not yet overwritten them, as after a kill. */
export const isPurgeUnfinished = (db: Db): boolean => readValue(db, UNWIPED_KEY) === true;

/** Overwrites the pages in which purged rows lay, if that is still to do. Returns whether none is left. */
export function finishPurge(app: App): boolean {
  if (!isPurgeUnfinished(app.db)) return true;
  wipe(app);
  const isWiped = app.db.value('PRAGMA wal_checkpoint(TRUNCATE)') === 0;
  if (isWiped) writeValue(app.db, UNWIPED_KEY, false);
  return isWiped;
}

function wipe(app: App): void {
  refreshBinaryCodes(app.db);
  vacuumStore(app);
}

function select(db: Db, target: PurgeTarget): Selection {
  if ('matching' in target && foldForComparing(target.matching).length < 2) {
    throw new UsageError('The text to purge needs at least two characters.');
  }
  return selectTarget(db, target);
}

const isDistinctive = (text: string): boolean => Buffer.byteLength(text) >= 8;

function countHolders(db: Db): number {
  const sql = `SELECT (SELECT count(*) FROM messages WHERE holds(text))
                 + (SELECT count(*) FROM actions WHERE holds(target) OR holds(output))`;
  return db.value<number>(sql) ?? 0;
}

function count({ memories, changes, sessions, messages, actions }: Selection): Record<keyof PurgePreview, number> {
  return {
    memories: memories.length,
    versions: changes.length,
    sessions: sessions.length,
    messages: messages.length,
    actions: actions.length,
  };
}

/**
 * Purges one backup, and returns whether the file was kept.
 * It is searched afresh, since it may hold rows that the store no longer has.
 */
function purgeBackup(app: App, file: string, target: PurgeTarget, needles: string[]): boolean {
  const isCleaned = changeBackup(app, file, (copy) => {
    copy.db.write(() => {
      upgrade(copy.db);
      eraseSelection(copy, target, selectTarget(copy.db, target, needles));
    });
    wipe(copy);
  });
  if (!isCleaned) for (const suffix of ['', '-journal', '-wal', '-shm']) removeFile(file + suffix);
  return isCleaned;
}
