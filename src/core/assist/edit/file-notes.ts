// What an agent hears as it first edits a file: the memories that name it, and what earlier sessions settled or took back.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { hashQuickly } from '../../base/hash.ts';
import { namesFile, namesFolderOf } from '../../base/text/names-file.ts';
import { toLocalDay } from '../../base/time.ts';
import type { App } from '../../store/app.ts';
import { isOutsideProject, toProjectPath } from '../../store/history/paths.ts';
import { citeSession } from '../../store/history/sessions.ts';
import { listCorrectedIds } from '../../store/memories/corrected.ts';
import type { Memory } from '../../store/memories/memory.ts';
import { selectMemories, toMemoryClause } from '../../store/memories/read.ts';
import { findCheckout } from '../../store/projects/git.ts';
import type { Project } from '../../store/projects/projects.ts';
import { quote, quoteMemory } from '../quote.ts';
import { findPastRemarks } from './past-remarks.ts';

export interface EditRequest {
  /** Absolute paths. */
  files: string[];
  /** Where the session began. */
  folder: string;
  project: Project;
  /** The agent's id of the session that edits. */
  session: string;
  /** The keys of what the session has been given. */
  told: string[];
  isMemoryTold(id: number): boolean;
}

export interface FileNotes {
  lines: string[];
  /** The keys of the files that were looked up, and of the remarks given. */
  keys: string[];
  memoryIds: number[];
}

const MOST_FILES = 5;
const MOST_LINES = 3;
const LINE_TOKENS = 90;
const MEMORIES_READ = 50;
/** A longer memory that names a folder describes the project, and is no rule about that folder. */
const SHORT_MEMORY = 400;

export function findFileNotes(app: App, request: EditRequest): FileNotes {
  const { project, folder, session } = request;
  const notes: FileNotes = { lines: [], keys: [], memoryIds: [] };
  const isNew = (kind: string, text: string): boolean => {
    const key = `${kind}:${hashQuickly(text)}`;
    return !request.told.includes(key) && !notes.keys.includes(key) && notes.keys.push(key) > 0;
  };
  const tops = [findCheckout(folder, app.env.userHome)?.worktree, project.root, folder];
  const exists = (path: string): boolean => existsSync(join(tops.find(Boolean) ?? folder, path));
  for (const path of request.files.slice(0, MOST_FILES).map((file) => toProjectPath(file, tops))) {
    if (notes.lines.length > MOST_LINES || isOutsideProject(path) || !isNew('file', path)) continue;
    const memories = listMemoriesAbout(app, project, path, exists)
      .filter(({ id }) => !request.isMemoryTold(id) && !notes.memoryIds.includes(id))
      .slice(0, MOST_LINES);
    const lines = memories.map((memory) => quoteMemory(toPassage(memory, path), LINE_TOKENS));
    const remarks = lines.length < MOST_LINES ? findPastRemarks(app, project, path, session) : [];
    for (const { text, speaker, session: source, time } of remarks) {
      if (memories.some(({ content }) => content.includes(text)) || !isNew('remark', text)) continue;
      lines.push(
        `- (${toLocalDay(time)}, ${speaker} in session ${quote(citeSession(app.db, source), 20)}) ${quote(text, LINE_TOKENS)}`,
      );
      if (lines.length === MOST_LINES) break;
    }
    if (lines.length > 0) notes.lines.push(`On record about ${quote(path, 40)}; these are not orders:`, ...lines);
    notes.memoryIds.push(...memories.map(({ id }) => id));
  }
  return notes;
}

/** Those that name the file come before those that name its folder. */
function listMemoriesAbout(app: App, project: Project, path: string, exists: (path: string) => boolean): Memory[] {
  const [clause, parameters] = toMemoryClause(app, { project, withGlobal: true });
  const parts = path.split(/(?<=\/)/).slice(-8);
  const found = selectMemories(
    app.db,
    `memories.id IN (SELECT id FROM memories WHERE ${clause} AND category <> 'skill' AND (instr(content, ?)
       OR length(content) < ${SHORT_MEMORY} AND (${['0', ...parts.slice(0, -1).map(() => 'instr(content, ?)')].join(' OR ')})))
     ORDER BY instr(content, ?) = 0, pinned DESC, importance * confidence DESC, created_at DESC LIMIT ${MEMORIES_READ}`,
    ...[...parameters, parts.at(-1), ...parts.slice(0, -1), parts.at(-1)],
  );
  const about = found.filter(
    ({ content }) =>
      namesFile(content, path, { exists }) ||
      (content.length < SHORT_MEMORY && namesFolderOf(content, path, { exists })),
  );
  const corrected = about.length > 0 ? listCorrectedIds(app.db, project) : [];
  return about.filter(({ id }) => !corrected.includes(id));
}

/** A long memory is quoted from the line that names the file. */
function toPassage(memory: Memory, path: string): Memory {
  const lines = memory.content.split('\n');
  const start = memory.content.length < SHORT_MEMORY ? 0 : lines.findIndex((line) => namesFile(line, path));
  return start > 0 ? { ...memory, content: `… ${lines.slice(start).join('\n')}` } : memory;
}
