import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type Environment, folderFromVariable } from '../../base/environment.ts';
import { listFolder } from '../../base/files/folders.ts';
import { readIfPossible } from '../../base/files/read-if-possible.ts';
import type { JsonObject } from '../../base/json.ts';
import { readForeignDb, readTable } from '../../store/db/foreign-db.ts';
import { readSessionLines } from '../kit/json-lines.ts';
import type { AgentReader, ProjectScope, TranscriptEvent } from '../kit/reader.ts';
import { isInScope } from '../kit/scope.ts';
import { toTodos } from '../kit/todos.ts';
import { type State, translateEvent } from './events.ts';

export const copilotHome = (env: Environment): string => folderFromVariable(env, 'COPILOT_HOME', '.copilot');

export const copilotReader: AgentReader = {
  home: copilotHome,
  listFolders(env, scope) {
    const sessions = join(copilotHome(env), 'session-state');
    return listFolder(sessions)
      .map((name) => join(sessions, name))
      .filter((path) => (!scope || mayBeInScope(path, scope)) && existsSync(join(path, 'events.jsonl')))
      .map((path) => ({ path, transcripts: ['events.jsonl'] }));
  },
  listSideFiles: () => ['session.db', 'workspace.yaml'],
  recognises: (_path, head) => /^\W?\{"type": ?"session\.start"/.test(head),
  *read(path, cursor) {
    yield* readSessionLines(path, cursor, translateEvent);
    const state: State = cursor.state ?? {};
    if (state.hasRunSql) yield* readTodos(join(dirname(path), 'session.db'));
    state.hasRunSql = undefined;
  },
};

/** A path that YAML has quoted or folded is not worth a parser, and is let through. */
function mayBeInScope(session: string, scope: ProjectScope): boolean {
  const cwd = /^cwd: ([^"'>|].*)$/m.exec(readIfPossible(join(session, 'workspace.yaml')))?.[1];
  return cwd === undefined || isInScope(cwd, scope);
}

/** The agent keeps its to-dos by running SQL on a database of the session's own. */
function readTodos(file: string): TranscriptEvent[] {
  if (!existsSync(file)) return [];
  const rows: JsonObject[] = [...readForeignDb(file, (db) => readTable(db, 'todos'))];
  return [{ type: 'todos', todos: toTodos(rows, 'title') }];
}
