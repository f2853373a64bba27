import { closeSync, existsSync, mkdirSync, openSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname } from 'node:path';
import Database from 'better-sqlite3';
import type { Paths } from '../environment.ts';
import { AmlError, errorCode } from '../errors.ts';
import { migrate } from './migrate.ts';

const DEFAULT_LOCK_WAIT_MS = 30_000;

/** A connection that prepares each statement once. Parameters are positional, or one object of named ones. */
export class Db {
  readonly sqlite: Database.Database;
  readonly #statements = new Map<string, Database.Statement>();

  constructor(sqlite: Database.Database) {
    this.sqlite = sqlite;
  }

  all<Row>(sql: string, ...parameters: unknown[]): Row[] {
    return this.#prepare(sql)
      .pluck(false)
      .all(...parameters) as Row[];
  }

  get<Row>(sql: string, ...parameters: unknown[]): Row | undefined {
    return this.#prepare(sql)
      .pluck(false)
      .get(...parameters) as Row | undefined;
  }

  /** The first column of every row. */
  column<Value>(sql: string, ...parameters: unknown[]): Value[] {
    return this.#prepare(sql)
      .pluck()
      .all(...parameters) as Value[];
  }

  /** The first column of the first row. */
  value<Value>(sql: string, ...parameters: unknown[]): Value | undefined {
    return this.#prepare(sql)
      .pluck()
      .get(...parameters) as Value | undefined;
  }

  run(sql: string, ...parameters: unknown[]): Database.RunResult {
    return this.#prepare(sql).run(...parameters);
  }

  /** Runs an INSERT and gives the new row's id. */
  insert(sql: string, ...parameters: unknown[]): number {
    return Number(this.run(sql, ...parameters).lastInsertRowid);
  }

  /** Runs `work` in a write transaction, or in the one that is already open. Keep it short: other writers wait. */
  write<Result>(work: () => Result): Result {
    return this.sqlite.inTransaction ? work() : this.sqlite.transaction(work).immediate();
  }

  /** Runs `work` on one snapshot of the store. */
  read<Result>(work: () => Result): Result {
    return this.sqlite.inTransaction ? work() : this.sqlite.transaction(work).deferred();
  }

  /** Runs `work` so that a write fails at once, with SQLITE_BUSY, where another process holds the lock. */
  async withoutWaiting<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    const usual = this.sqlite.pragma('busy_timeout', { simple: true });
    this.sqlite.pragma('busy_timeout = 0');
    try {
      return await work();
    } finally {
      this.sqlite.pragma(`busy_timeout = ${usual}`);
    }
  }

  close(): void {
    this.sqlite.close();
  }

  #prepare(sql: string): Database.Statement {
    let statement = this.#statements.get(sql);
    if (!statement) {
      statement = this.sqlite.prepare(sql);
      this.#statements.set(sql, statement);
    }
    return statement;
  }
}

/** Opens any SQLite file, such as another tool's store, with nothing set up or migrated. */
export function openSqlite(path: string, options: Database.Options = {}): Db {
  // Naming the binary spares the search for it, which also fails from inside a bundle.
  const nativeBinding = createRequire(import.meta.url).resolve('better-sqlite3/build/Release/better_sqlite3.node');
  return new Db(new Database(path, { ...options, nativeBinding }));
}

/** Opens aml's store, which is created or migrated as needed. */
export function openDb(paths: Paths, lockWaitMs = DEFAULT_LOCK_WAIT_MS): Db {
  if (basename(paths.db) === 'memory.db' && dirname(paths.db) === paths.home) {
    throw new AmlError(`${paths.db} belongs to Agent Memory Lite.`, `To copy its memories: aml import ${paths.db}`);
  }
  let db: Db | undefined;
  try {
    if (!existsSync(paths.db)) createPrivateFile(paths.db);
    db = openSqlite(paths.db, { timeout: lockWaitMs });
    migrate(db, paths, lockWaitMs);
    db.sqlite.exec('PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON; PRAGMA journal_size_limit = 16777216');
    return db;
  } catch (error) {
    db?.close();
    if (error instanceof AmlError) throw error;
    throw explainStoreError(error, paths) ?? cannotOpen(paths, error);
  }
}

function createPrivateFile(path: string): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  closeSync(openSync(path, 'a', 0o600));
}

function cannotOpen({ db }: Paths, cause: unknown): AmlError {
  const reason = cause instanceof Error ? cause.message.split('\n')[0] : String(cause);
  const hint = 'Check the path and its permissions, or choose another with AML_HOME or --db.';
  return new AmlError(`Cannot open the store ${db} (${reason}).`, hint, { cause });
}

export function isLockError(error: unknown): boolean {
  return /^SQLITE_(BUSY|LOCKED)/.test(errorCode(error));
}

/** An SQLite failure in the user's terms; undefined for any other error. */
export function explainStoreError(cause: unknown, { db }: Paths): AmlError | undefined {
  const code = errorCode(cause);
  const explain = (message: string, hint: string): AmlError => new AmlError(message, hint, { cause });
  if (isLockError(cause)) return explain(`Another process has locked ${db}.`, 'Nothing was saved; try again.');
  if (/^SQLITE_(CORRUPT|NOTADB)/.test(code)) {
    return explain(`The store ${db} is damaged, or is no SQLite file.`, 'To recover it: aml doctor --fix');
  }
  if (code.startsWith('SQLITE_READONLY')) {
    return explain(`The store ${db} is read-only.`, 'Nothing was saved; check its permissions and its folder’s.');
  }
  if (/^SQLITE_(FULL|IOERR)/.test(code)) {
    return explain(`Cannot write to ${db}: the disk is full or failing.`, 'Free some space and try again.');
  }
  return undefined;
}
