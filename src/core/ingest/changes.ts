// Finds the transcripts that changed since they were read, and records how far each was read.

import { sep } from 'node:path';
import { readHead } from '../agents/kit/json-lines.ts';
import type { AgentReader, Cursor, SourceFolder } from '../agents/kit/reader.ts';
import { statFile } from '../base/files/stat-file.ts';
import { hashQuickly } from '../base/hash.ts';
import type { App } from '../store/app.ts';
import type { Db } from '../store/db/db.ts';
import { loadTombstones } from '../store/db/tombstones.ts';

export interface ChangedFile {
  folder: string;
  name: string;
  path: string;
  size: number;
  modifiedAt: number;
  cursor: Cursor;
}

/** A file while it is being read. */
export interface TranscriptSource {
  file: ChangedFile;
  isSubagent: boolean;
  /** The ids that were chosen for the file's sessions. They hold for all of it, wherever the agent goes on to work. */
  ids: Map<string, string>;
}

export interface ChangedFolder {
  path: string;
  stamp: string;
  files: ChangedFile[];
}

interface TranscriptRow {
  name: string;
  size: number;
  modifiedAt: number;
  cursor: string;
}

/** A short text that changes whenever one of the files is added, removed or written. */
export function stampFiles(names: string[], stats: ReturnType<typeof statFile>[]): string {
  let bytes = 0;
  let hash = 0;
  stats.forEach((stat, index) => {
    bytes += stat?.size ?? 0;
    hash = (hash + Math.imul(hashQuickly(names[index] ?? '') | 1, ((stat?.mtimeMs ?? 0) * 16) % 2 ** 31)) | 0;
  });
  return `${names.length}:${bytes}:${hash}`;
}

export function readStamp(db: Db, folder: string): string | null | undefined {
  return db.value('SELECT stamp FROM source_folders WHERE path = ?', folder);
}

export function saveStamp(db: Db, folder: string, stamp: string): void {
  db.run(
    'INSERT INTO source_folders (path, stamp) VALUES (?, ?) ON CONFLICT DO UPDATE SET stamp = excluded.stamp',
    folder,
    stamp,
  );
}

export function statTranscripts(
  { stat = statFile }: AgentReader,
  { path, transcripts }: SourceFolder,
): ReturnType<typeof statFile>[] {
  return transcripts.map((name) => stat(path + sep + name));
}

/** Undefined where nothing changed, which is told from the stamp alone. */
export function findChanges(
  app: App,
  reader: AgentReader,
  folder: SourceFolder,
  stats = statTranscripts(reader, folder),
): ChangedFolder | undefined {
  const { path, transcripts } = folder;
  const { db } = app;
  const excluded = reader.sharesFiles ? hashExcluded(app) : undefined;
  const stamp = stampFiles(transcripts, stats) + (excluded ? `:${excluded}` : '');
  if (transcripts.length === 0 || stamp === readStamp(db, path)) return undefined;
  const rows = db.all<TranscriptRow>(
    `SELECT name, size, modified_at AS modifiedAt, cursor FROM transcripts
     WHERE folder_id = (SELECT id FROM source_folders WHERE path = ?)`,
    path,
  );
  const known = new Map(rows.map((row) => [row.name, row]));
  const files = transcripts.flatMap((name, index): ChangedFile[] => {
    const [now, then] = [stats[index], known.get(name)];
    const isOutdated = excluded !== undefined && (JSON.parse(then?.cursor ?? '{}').excluded ?? excluded) !== excluded;
    if (!now || (now.size === then?.size && now.mtimeMs === then.modifiedAt && !isOutdated)) return [];
    const cursor = then && !isOutdated ? JSON.parse(then.cursor) : {};
    return [{ folder: path, name, path: path + sep + name, size: now.size, modifiedAt: now.mtimeMs, cursor }];
  });
  return { path, stamp, files };
}

/** Zero where nothing is excluded. */
export function hashExcluded({ config }: App): number {
  const entries = config['ingest.exclude'];
  return entries.length > 0 ? hashQuickly(entries.join('\n')) : 0;
}

/** Sessions before their subagents and before their forks, so that copied messages stay with the original. */
export function sortByBeginning(files: ChangedFile[]): ChangedFile[] {
  const beginnings = files.map((file) => ({
    file,
    isSubagent: /(^|[/\\])agent-/.test(file.name),
    time: readBeginning(file),
  }));
  beginnings.sort(
    (a, b) => Number(a.isSubagent) - Number(b.isSubagent) || a.time - b.time || a.file.modifiedAt - b.file.modifiedAt,
  );
  return beginnings.map(({ file }) => file);
}

function readBeginning({ path, cursor, modifiedAt }: ChangedFile): number {
  if (cursor.offset) return 0;
  try {
    return Date.parse(/"timestamp": ?"([^"]+)"/.exec(readHead(path))?.[1] ?? '') || modifiedAt;
  } catch {
    return modifiedAt;
  }
}

/** A file that was not read to its end is saved with no size, so that it still counts as changed. */
export function saveProgress(db: Db, file: ChangedFile, isFinished: boolean, session: number | undefined): void {
  db.run('INSERT OR IGNORE INTO source_folders (path) VALUES (?)', file.folder);
  db.run(
    `INSERT INTO transcripts (folder_id, name, size, modified_at, session_id, cursor)
     VALUES ((SELECT id FROM source_folders WHERE path = ?), ?, ?, ?, ?, ?)
     ON CONFLICT DO UPDATE SET size = excluded.size, modified_at = excluded.modified_at, cursor = excluded.cursor,
       session_id = coalesce(excluded.session_id, session_id)`,
    ...[
      file.folder,
      file.name,
      isFinished ? file.size : -1,
      file.modifiedAt,
      session ?? null,
      toStoredCursor(db, file.cursor),
    ],
  );
}

/** Notes why a file could not be read. How far it was read stays as it is, and it still counts as changed. */
export function saveFailure(db: Db, file: ChangedFile, reason: string): void {
  db.run('INSERT OR IGNORE INTO source_folders (path) VALUES (?)', file.folder);
  db.run(
    `INSERT INTO transcripts (folder_id, name, size, modified_at, cursor)
     VALUES ((SELECT id FROM source_folders WHERE path = :folder), :name, -1, :time, json_object('failure', :reason))
     ON CONFLICT DO UPDATE SET size = -1, cursor = json_set(cursor, '$.failure', :reason)`,
    { folder: file.folder, name: file.name, time: file.modifiedAt, reason },
  );
}

/** A reader's state may hold the text of tasks, which reading the file again must not bring back after a purge. */
function toStoredCursor(db: Db, cursor: Cursor): string {
  const dropPurged = (key: string, value: unknown): unknown =>
    key === 'content' && typeof value === 'string' && loadTombstones(db).purgedAt('content', value) !== undefined
      ? ''
      : value;
  return JSON.stringify(cursor, cursor.state?.tasks ? dropPurged : undefined);
}

/** The transcripts in which lines were skipped, with the first of those lines. */
export function listSkippedLines(db: Db): { file: string; lines: number[] }[] {
  const rows = db.all<{ path: string; name: string; lines: string }>(
    `SELECT path, name, cursor -> 'skipped' AS lines FROM transcripts JOIN source_folders ON id = folder_id
     WHERE instr(cursor, '"skipped":[') AND lines IS NOT NULL`,
  );
  return rows.map(({ path, name, lines }) => ({ file: path + sep + name, lines: JSON.parse(lines) }));
}
