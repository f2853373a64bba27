import { copyFileSync, existsSync, mkdirSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Environment, Paths } from '../../base/environment.ts';
import { errorCode } from '../../base/errors.ts';
import { listFolder } from '../../base/files/folders.ts';
import { renamePath } from '../../base/files/in-use.ts';
import { removeFile } from '../../base/files/remove.ts';
import { toFileStamp } from '../../base/time.ts';
import { type Db, openSqlite } from '../db/db.ts';
import { openDb } from '../db/open.ts';
import { salvageStore } from './salvage.ts';

const SUFFIXES = ['-wal', '-shm', ''];

/** What SQLite finds wrong with a file; nothing for a sound one, or for one that cannot be looked into just now. */
export function findDamage(path: string): string[] {
  let db: Db | undefined;
  try {
    db = openSqlite(path, { fileMustExist: true });
    return db.column<string>('PRAGMA integrity_check').filter((problem) => problem !== 'ok');
  } catch (error) {
    const isDamaged = /^SQLITE_(CORRUPT|NOTADB)/.test(errorCode(error));
    const where = errorCode(error).endsWith('_VTAB') ? 'fts5: ' : '';
    return isDamaged ? [where + (error as Error).message] : [];
  } finally {
    db?.close();
  }
}

/**
 * Lists the store's backups, newest first.
 * A store named with --db has none, since it must not be filled from the usual store's.
 */
export function listBackups(paths: Paths): string[] {
  const names = paths.isDefaultDb ? listFolder(paths.backups) : [];
  return names
    .filter((name) => name.endsWith('.db'))
    .map((name) => ({ file: join(paths.backups, name), stats: statSync(join(paths.backups, name)) }))
    .filter(({ stats }) => stats.isFile() && stats.size > 0)
    .sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs)
    .map(({ file }) => file);
}

export interface Recovery {
  /** Where the damaged file now is. */
  kept: string;
  backup: string | undefined;
  /** The tables that were not rescued whole; undefined where nothing of the file could be read. */
  broken: string[] | undefined;
}

/**
 * Replaces a damaged store with its newest sound backup, and lays over that all that can still be read of the damaged
 * file.
 */
export function recoverStore(env: Environment, paths: Paths): Recovery {
  const backup = listBackups(paths).find((file) => findDamage(file).length === 0);
  const restored = `${paths.db}.restored`;
  for (const suffix of SUFFIXES) removeFile(restored + suffix);
  if (backup) copyFileSync(backup, restored);
  const db = openDb({ ...paths, db: restored, isDefaultDb: false });
  let broken: string[] | undefined;
  try {
    broken = salvageStore(paths.db, db);
  } finally {
    db.close();
  }
  // The damaged file is kept among the backups, where a purge reaches it too.
  const kept = join(paths.backups, `${basename(paths.db)}.damaged-${toFileStamp(env.now())}`);
  mkdirSync(paths.backups, { recursive: true, mode: 0o700 });
  swapStore(paths.db, restored, kept);
  return { kept, backup, broken };
}

/** Where a file cannot be moved, as on Windows while a program has it open, the store is left with all its files. */
function swapStore(store: string, restored: string, kept: string): void {
  const moved: string[] = [];
  try {
    // A log left behind would be replayed into the restored file.
    for (const suffix of SUFFIXES.filter((one) => existsSync(store + one))) {
      renamePath(store + suffix, kept + suffix);
      moved.push(suffix);
    }
    renamePath(restored, store);
  } catch (error) {
    for (const suffix of moved) renamePath(kept + suffix, store + suffix);
    removeFile(restored);
    throw error;
  }
}
