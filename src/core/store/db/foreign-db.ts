import { constants, copyFileSync, existsSync, mkdtempSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { AmlError, describeError, errorCode } from '../../base/errors.ts';
import { realPath } from '../../base/files/folders.ts';
import { removeTree } from '../../base/files/remove.ts';
import type { JsonObject } from '../../base/json.ts';
import { type Db, openSqlite } from './db.ts';

/**
 * The size of the largest store that is copied before it is read.
 * Copying that much takes a few hundredths of a second.
 */
const LARGEST_COPY_BYTES = 64 * 2 ** 20;
const LOCK_WAIT_MS = 2000;

/**
 * Reads another tool's SQLite file. Even a reader makes SQLite put side files beside a store in WAL mode, so it reads
 * a copy, unless the store is large or is being written: then it opens the store itself, read-only.
 */
export function* readForeignDb<Item>(path: string, read: (db: Db) => Iterable<Item>): Generator<Item> {
  const scratch = mkdtempSync(join(process.getBuiltinModule('node:os').tmpdir(), 'aml-'));
  let db: Db | undefined;
  try {
    const file = copyIfStill(realPath(path), join(scratch, 'copy.db')) ?? path;
    db = openSqlite(file, { readonly: true, fileMustExist: true, timeout: LOCK_WAIT_MS });
    // One snapshot for all tables.
    db.sqlite.exec('BEGIN');
    yield* read(db);
  } catch (cause) {
    // Left as it is, it would be taken for a failure of aml's own store.
    if (!errorCode(cause).startsWith('SQLITE_')) throw cause;
    const isDamaged = /^SQLITE_(?:CORRUPT|NOTADB)/.test(errorCode(cause));
    const hint = `${isDamaged ? 'It is damaged: restore it' : 'Stop the program that owns it'}, or give a backup of it.`;
    throw new AmlError(`Cannot read ${path} (${describeError(cause)}).`, hint, { cause });
  } finally {
    db?.close();
    removeTree(scratch);
  }
}

/** The size and time of a store, counting the write-ahead log, which is all that changes while its owner runs. */
export function statDb(path: string): { size: number; mtimeMs: number } | undefined {
  const [main, log] = [path, `${path}-wal`].map((file) => statSync(file, { throwIfNoEntry: false }));
  if (!main || !log?.size) return main;
  return { size: main.size + log.size, mtimeMs: Math.max(main.mtimeMs, log.mtimeMs) };
}

function copyIfStill(path: string, copy: string): string | undefined {
  const before = statDb(path);
  if (!before || before.size > LARGEST_COPY_BYTES || existsSync(`${path}-journal`)) return undefined;
  try {
    copyFileSync(path, copy, constants.COPYFILE_FICLONE);
    if (existsSync(`${path}-wal`)) copyFileSync(`${path}-wal`, `${copy}-wal`, constants.COPYFILE_FICLONE);
  } catch {
    return undefined;
  }
  const after = statDb(path);
  return after?.size === before.size && after.mtimeMs === before.mtimeMs ? copy : undefined;
}

/** The columns of each table. Virtual tables are left out: their modules may be missing. */
export function listTables(db: Db): Map<string, string[]> {
  const names = db.column<string>("SELECT name FROM sqlite_schema WHERE type = 'table' AND rootpage > 0");
  return new Map(names.map((name) => [name, db.column<string>('SELECT name FROM pragma_table_info(?)', name)]));
}

/** Every row, with whatever columns this version of the tool has; none where the table is missing. */
export function readTable(db: Db, table: string): JsonObject[] {
  const exists = db.value('SELECT 1 FROM sqlite_schema WHERE name = ?', table);
  return exists ? db.all(`SELECT * FROM "${table}" ORDER BY rowid`) : [];
}
