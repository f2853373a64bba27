import { availableParallelism } from 'node:os';
import { getReader, READERS } from '../agents/agents.ts';
import type { IngestReport, NamedReader, ProjectScope, Sources } from '../agents/kit/reader.ts';
import type { App } from '../store/app.ts';
import { joinProjects } from '../store/joining/join.ts';
import { markRelayedPrompts } from './automated-sessions.ts';
import { type ChangedFile, type ChangedFolder, findChanges } from './changes.ts';
import { createReport } from './history-writer.ts';
import { ingestMemoryFolder } from './memory-files/ingest-folder.ts';
import { findNamedSources } from './named-paths.ts';
import { prepareHere, prepareInThread } from './prepare.ts';
import { type Reading, readTranscripts } from './read-transcripts.ts';
import { beginRereading, finishRereading } from './reread.ts';

export interface IngestOptions {
  /** Files or folders to read in place of the agents' homes. */
  paths?: string[];
  agent?: string;
  scope?: ProjectScope;
  /** Reading stops after this time, and the next ingest goes on from there. */
  deadline?: number;
  /** Progress is counted in bytes. Timers get their turn between calls. */
  onProgress?(done: number, total: number): void;
}

const PROGRESS_INTERVAL_MS = 80;
/** With fewer bytes to read, starting a second thread costs more than it saves. */
const BYTES_FOR_THREAD = 16 * 2 ** 20;

/** Reads what is new in transcripts and memory files. */
export async function ingest(app: App, options: IngestOptions = {}): Promise<IngestReport> {
  const readers = options.agent ? [getReader(options.agent)] : READERS;
  const named = options.paths?.length ? findNamedSources(app, options.paths, readers) : undefined;
  const isRereading = !named && !options.agent && !options.scope && !options.deadline && beginRereading(app);
  const changes = [...(named?.transcripts ?? findTranscripts(app, readers, options.scope))].map(
    ([reader, folders]) => ({
      reader,
      folders: oldestFirst(folders.flatMap((folder) => findChanges(app, reader, folder) ?? [])),
    }),
  );
  const files = changes.flatMap(({ folders }) => folders.flatMap((folder) => folder.files));
  const reading = startReading(app, options, files);
  reading.report.skipped.push(...(named?.skipped ?? []));
  try {
    for (const { reader, folders } of changes) await readTranscripts(reading, reader, folders);
  } finally {
    reading.preparer.close();
  }
  if (isRereading) finishRereading(app);
  if (isRereading || reading.earliest < Number.POSITIVE_INFINITY)
    markRelayedPrompts(app, isRereading ? 0 : reading.earliest);
  // After the transcripts, which tell whose a memory folder is.
  for (const folder of named?.memories ?? findMemoryFolders(app, readers, options.scope)) {
    if (app.env.now() <= reading.deadline) await ingestMemoryFolder(reading, folder);
  }
  const joined = await joinProjects(app, options.deadline, options.scope?.folders[0]);
  return joined > 0 ? { ...reading.report, joined } : reading.report;
}

export function findTranscripts(
  app: App,
  readers: readonly NamedReader[],
  scope?: ProjectScope,
): Sources['transcripts'] {
  return new Map(readers.map((reader) => [reader, reader.listFolders(app.env, scope)]));
}

export function findMemoryFolders(
  app: App,
  readers: readonly NamedReader[],
  scope?: ProjectScope,
): Sources['memories'] {
  return readers.flatMap((reader) => reader.listMemoryFolders?.(app, scope) ?? []);
}

/** Sorts folders by their newest file, so that higher row ids are, by and large, newer entries. */
function oldestFirst(folders: ChangedFolder[]): ChangedFolder[] {
  const newest = new Map(
    folders.map((folder) => [folder, folder.files.reduce((time, file) => Math.max(time, file.modifiedAt), 0)]),
  );
  return folders.sort((a, b) => (newest.get(a) ?? 0) - (newest.get(b) ?? 0));
}

function startReading(
  app: App,
  { deadline = Number.POSITIVE_INFINITY, onProgress }: IngestOptions,
  files: ChangedFile[],
): Reading {
  const total = files.reduce((sum, { size }) => sum + size, 0);
  const unread = files.reduce((rest, { cursor }) => rest - (cursor.offset ?? 0), total);
  const usesThread = unread >= BYTES_FOR_THREAD && deadline === Number.POSITIVE_INFINITY && availableParallelism() > 1;
  let done = 0;
  let shownAt = 0;
  return {
    app,
    report: createReport(),
    preparer: usesThread ? prepareInThread(app.paths.userDictionary) : prepareHere(app.segmenter),
    deadline,
    earliest: Number.POSITIVE_INFINITY,
    async advance(bytes) {
      done += bytes;
      if (!onProgress || app.env.now() - shownAt < PROGRESS_INTERVAL_MS) return;
      shownAt = app.env.now();
      onProgress(done, total);
      await new Promise(setImmediate);
    },
  };
}
