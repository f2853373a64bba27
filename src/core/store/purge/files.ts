import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { LAUNCHES_FOLDER } from '../../base/environment.ts';
import { isInside } from '../../base/files/folders.ts';
import { decodeText, detectEncoding } from '../../base/files/read-text.ts';
import { removeFile } from '../../base/files/remove.ts';
import type { App } from '../app.ts';
import { type Db, IN_LIST } from '../db/db.ts';
import { holdsAny } from './needles.ts';
import type { Selection } from './select.ts';

const LARGEST_SEARCHED_BYTES = 256 * 2 ** 20;

/** The sessions of the selected rows, and their forks, whose files repeat what the store has only once. */
export function listHoldingSessions(db: Db, { sessions, messages, actions }: Selection): number[] {
  return db.column(
    `WITH RECURSIVE holding (id) AS (
       SELECT id FROM sessions WHERE id ${IN_LIST}
       UNION SELECT session_id FROM messages WHERE id ${IN_LIST} UNION SELECT session_id FROM actions WHERE id ${IN_LIST}
       UNION SELECT sessions.id FROM sessions JOIN holding ON forked_from = holding.id)
     SELECT id FROM holding`,
    ...[sessions, messages, actions].map((ids) => JSON.stringify(ids)),
  );
}

/** The agents' own files that the selected rows came from. A purge never touches them. */
export function listSourceFiles({ db }: App, selection: Selection): string[] {
  const transcripts = db.all<{ path: string; name: string }>(
    `SELECT path, name FROM transcripts JOIN source_folders ON id = folder_id WHERE session_id ${IN_LIST}`,
    JSON.stringify(listHoldingSessions(db, selection)),
  );
  const memoryFiles = db.column<string>(
    `SELECT source_file FROM memories WHERE uid ${IN_LIST} AND source_file IS NOT NULL`,
    JSON.stringify(selection.memories),
  );
  return [...new Set([...memoryFiles, ...transcripts.map(({ path, name }) => join(path, name))])].filter(existsSync);
}

/**
 * Removes the needles from aml's files other than stores: the log loses those lines, and a backup of another program's
 * file or a launch's context is deleted. Returns the files in aml's home that hold one and are not aml's to change.
 */
export function scrubHomeFiles({ paths }: App, needles: string[], stores: string[]): string[] {
  if (needles.length === 0 || !existsSync(paths.home)) return [];
  // Closing any handle to a file ends this process's lock on it, so the lock files are not opened either.
  const isStore = (file: string): boolean => stores.includes(file.replace(/-(wal|shm)$|\.\w+-lock$/, ''));
  const holders = readdirSync(paths.home, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .filter((file) => !isInside(file, paths.models) && !isStore(file) && fileHolds(file, needles));
  return holders.filter((file) => {
    if (isInside(file, paths.backups) || isInside(file, join(paths.home, LAUNCHES_FOLDER))) removeFile(file);
    else if (file.startsWith(paths.log)) dropLines(file, needles);
    else return true;
    return false;
  });
}

function fileHolds(file: string, needles: string[]): boolean {
  if ((statSync(file, { throwIfNoEntry: false })?.size ?? Number.POSITIVE_INFINITY) > LARGEST_SEARCHED_BYTES)
    return false;
  const bytes = readFileSync(file);
  const isText = detectEncoding(bytes)?.startsWith('utf-16') || (detectEncoding(bytes) && !bytes.includes(0));
  try {
    return holdsAny(isText ? decodeText(bytes, file) : bytes.toString(), needles);
  } catch {
    return holdsAny(bytes.toString(), needles);
  }
}

function dropLines(file: string, needles: string[]): void {
  const kept = readFileSync(file, 'utf8')
    .split('\n')
    .filter((line) => !holdsAny(line, needles))
    .join('\n');
  writeFileSync(file, holdsAny(kept, needles) ? '' : kept);
}
