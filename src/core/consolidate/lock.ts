import { closeSync, existsSync, openSync } from 'node:fs';
import type { App } from '../app.ts';
import { isLockError, openSqlite } from '../store/db.ts';

/**
 * The lock that consolidation and purge hold while they work. It is an SQLite lock on an empty file, so it ends with
 * its process however that ends. Gives the function that releases it, or undefined if it stayed taken for `waitMs`.
 */
export function takeUpkeepLock({ paths }: App, waitMs: number, name = 'upkeep'): (() => void) | undefined {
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
