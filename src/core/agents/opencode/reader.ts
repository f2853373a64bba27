import { basename, dirname, join, resolve } from 'node:path';
import { type Environment, folderFromVariable } from '../../base/environment.ts';
import { listFolder } from '../../base/files/folders.ts';
import { readForeignDb, statDb } from '../../store/db/foreign-db.ts';
import type { AgentReader } from '../kit/reader.ts';
import { readDatabase } from './database.ts';

/** `program` is `opencode`, or a fork of it that has changed only the names. */
export function createReader(program: string): AgentReader {
  // The folder is the same on all systems.
  const home = (env: Environment): string => join(folderFromVariable(env, 'XDG_DATA_HOME', '.local/share'), program);
  // Each release channel has a database of its own.
  const isDatabase = (name: string): boolean => name.startsWith(program) && name.endsWith('.db');
  return {
    home,
    listFolders(env) {
      const own = env.variables[`${program.toUpperCase()}_DB`];
      const file = own && own !== ':memory:' && resolve(home(env), own);
      if (file) return [{ path: dirname(file), transcripts: [basename(file)] }];
      return [{ path: home(env), transcripts: listFolder(home(env)).filter(isDatabase) }];
    },
    stat: statDb,
    sharesFiles: true,
    listSessions: (path) =>
      isDatabase(basename(path)) ? [...readForeignDb(path, (db) => db.column<string>('SELECT id FROM session'))] : [],
    recognises: (path, head) => isDatabase(basename(path)) && head.startsWith('SQLite format 3'),
    read: (path, cursor) => readForeignDb(path, (db) => readDatabase(db, cursor)),
  };
}
