import { closeSync, existsSync, openSync } from 'node:fs';
import type { App } from '../app.ts';
import { isLockError, openSqlite } from './db.ts';

/**
 * A lock for long work; consolidation and purge share `upkeep`. It is an SQLite lock on an empty file, so it ends with
 * its process however that ends. Gives the function that releases it, or undefined if it stayed taken for `waitMs`.
 */
export function takeLock(
  { paths }: App,
  name: 'upkeep' | 'vault' | 'sync' | 'serve',
  waitMs: number,
): (() => void) | undefined {
  const file = `${paths.db}.${name}-lock`;
  // Closing any descriptor of a file drops the locks that this process has on it.
  if (!existsSync(file)) closeSync(openSync(file, 'a', 0o600));
  const lock = openSqlite(file, { timeout: waitMs });
  try {
    lock.sqlite.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
    return () => lock.close();
  } catch (error) {
    lock.close();
    if (isLockError(error)) return undefined;
    throw error;
  }
}
