import { join } from 'node:path';
import { READERS } from '../agents/agents.ts';
import type { NamedReader, SourceFolder } from '../agents/kit/reader.ts';
import type { App } from '../store/app.ts';
import { isLockError } from '../store/db/db.ts';
import { findChanges, statTranscripts } from './changes.ts';
import { isIngestRunning } from './heartbeat.ts';
import { findMemoryFolders, findTranscripts, ingest } from './ingest.ts';
import { findScope, refreshProject } from './refresh.ts';

export interface Freshness {
  /** What was wrong with the store, if anything other than being busy was. */
  problem?: Error;
  /** True where transcripts of the project are still unread. */
  isBehind: boolean;
}

const USUAL_LIMIT_MS = 300;
const CATCH_UP_LIMIT_MS = 1500;
const NEWEST_FILES = 3;

/**
 * Reads what is new in a project before its context is built. A refresh goes oldest first, so where it runs out
 * of time or leaves the work to a running ingest, the newest transcripts get a turn of their own:
 * else an old session would pass for the last one.
 */
export async function freshen(app: App, folder: string): Promise<Freshness> {
  const startedAt = app.env.now();
  const problem = await refreshProject(app, folder, USUAL_LIMIT_MS);
  if (problem) return { problem, isBehind: false };
  if (app.env.now() - startedAt < USUAL_LIMIT_MS && !isIngestRunning(app)) return { isBehind: false };
  const deadline = app.env.now() + CATCH_UP_LIMIT_MS;
  const scope = findScope(app, folder);
  const [transcripts, memories] = [findTranscripts(app, READERS, scope), findMemoryFolders(app, READERS, scope)];
  const files = [...transcripts].flatMap(([reader, folders]) => folders.flatMap((one) => survey(app, reader, one)));
  const newest = files
    .filter(({ isSubagent }) => !isSubagent)
    .sort((a, b) => b.modifiedAt - a.modifiedAt)
    .slice(0, NEWEST_FILES)
    .filter(({ wasUnread }) => wasUnread);
  const notes = memories.flatMap(({ path, files: [first], parse }) => (first && !parse ? join(path, first) : []));
  try {
    await app.db.withoutWaiting(async () => {
      for (const { path, agent } of newest) await ingest(app, { paths: [path], agent, deadline });
      if (notes.length > 0) await ingest(app, { paths: notes, deadline });
    });
  } catch (error) {
    if (!isLockError(error)) throw error;
  }
  return { isBehind: files.some(({ wasUnread, isUnread }) => wasUnread && isUnread()) };
}

interface Transcript {
  agent: string;
  path: string;
  isSubagent: boolean;
  modifiedAt: number;
  wasUnread: boolean;
  /** Looks at the file again. */
  isUnread(): boolean;
}

/** Looks at each of a folder's transcripts once. */
function survey(app: App, reader: NamedReader, folder: SourceFolder): Transcript[] {
  const stats = statTranscripts(reader, folder);
  const unread = new Set(findChanges(app, reader, folder, stats)?.files.map(({ name }) => name));
  return folder.transcripts.map((name, index) => ({
    agent: reader.agent,
    path: join(folder.path, name),
    isSubagent: reader.isSubagentFile?.(name) ?? false,
    modifiedAt: stats[index]?.mtimeMs ?? 0,
    wasUnread: unread.has(name),
    isUnread: () => Boolean(findChanges(app, reader, { ...folder, transcripts: [name] })?.files.length),
  }));
}
