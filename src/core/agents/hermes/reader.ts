import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { readForeignDb, statDb } from '../../store/db/foreign-db.ts';
import type { AgentReader } from '../kit/reader.ts';
import { hermesHome, listHermesHomes, STATE_FILE, toNoteFolder, toSkillFolder } from './files.ts';
import { readState } from './state.ts';

export const hermesReader: AgentReader = {
  home: hermesHome,
  listFolders: (env) =>
    listHermesHomes(env)
      .filter((home) => existsSync(join(home, STATE_FILE)))
      .map((path) => ({ path, transcripts: [STATE_FILE] })),
  // Walking the skills is too slow for the quick look that precedes a context.
  listMemoryFolders: ({ env }, scope) =>
    listHermesHomes(env).flatMap((home) => [toNoteFolder(home), ...(scope ? [] : [toSkillFolder(home)])]),
  stat: statDb,
  sharesFiles: true,
  listSessions: (path) =>
    basename(path) === STATE_FILE ? [...readForeignDb(path, (db) => db.column<string>('SELECT id FROM sessions'))] : [],
  recognises: (path, head) => basename(path) === STATE_FILE && head.startsWith('SQLite format 3'),
  read: (path, cursor) => readForeignDb(path, (db) => readState(db, cursor)),
};
