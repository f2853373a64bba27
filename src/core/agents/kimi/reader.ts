import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { type Environment, folderFromVariable } from '../../base/environment.ts';
import { listFolder } from '../../base/files/folders.ts';
import { readIfPossible } from '../../base/files/read-if-possible.ts';
import { asText, type JsonObject, parseObject } from '../../base/json.ts';
import { readSessionLines } from '../kit/json-lines.ts';
import type { AgentReader, ProjectScope } from '../kit/reader.ts';
import { isInScope } from '../kit/scope.ts';
import type { TurnState } from '../kit/turns.ts';
import { translateRecord } from './records.ts';

export const kimiHome = (env: Environment): string => folderFromVariable(env, 'KIMI_CODE_HOME', '.kimi-code');
/** A transcript is `WORKSPACE/SESSION/agents/AGENT/wire.jsonl`. */
const findSessionFolder = (path: string): string => dirname(dirname(dirname(path)));
const isSubagentFile = (path: string): boolean => basename(dirname(path)) !== 'main';

export const kimiReader: AgentReader = {
  home: kimiHome,
  listFolders(env, scope) {
    const sessions = join(kimiHome(env), 'sessions');
    return listFolder(sessions)
      .filter((name) => !name.startsWith('.'))
      .map((name) => join(sessions, name))
      .filter((path) => !scope || mayBeInScope(path, scope))
      .map((path) => ({ path, transcripts: listFolder(path).flatMap((session) => listWires(path, session)) }));
  },
  isSubagentFile,
  folderOf: (path) => dirname(findSessionFolder(path)),
  listSideFiles: () => [join('..', '..', 'state.json')],
  findOldHistory(env) {
    const home = folderFromVariable(env, 'KIMI_SHARE_DIR', '.kimi');
    const folder = join(home, 'sessions');
    if (home === kimiHome(env) || listFolder(folder).length === 0) return undefined;
    if (existsSync(join(home, '.migrated-to-kimi-code'))) return undefined;
    const reason = 'The older Kimi CLI’s sessions are read only once Kimi Code has copied them.';
    return { folder, reason, remedy: 'Run kimi migrate, and then aml ingest' };
  },
  recognises: (path, head) => basename(path) === 'wire.jsonl' && head.includes('"created_at"'),
  *read(path, cursor) {
    const folder = findSessionFolder(path);
    const { cwd, title, isCustomTitle } = readState(folder);
    const subagent = isSubagentFile(path) ? basename(dirname(path)) : undefined;
    const session = { type: 'session', id: basename(folder), cwd: asText(cwd) ?? findInIndex(folder) } as const;
    yield session;
    if (asText(title)) yield { type: 'title', title: String(title), byUser: isCustomTitle === true };
    yield* readSessionLines<TurnState>(path, cursor, (record, state, line) =>
      translateRecord(record, state, { line, subagent, cwd: session.cwd }),
    );
  },
};

function listWires(workspace: string, session: string): string[] {
  return listFolder(join(workspace, session, 'agents')).map((agent) => join(session, 'agents', agent, 'wire.jsonl'));
}

function readState(session: string): JsonObject {
  return parseObject(readIfPossible(join(session, 'state.json'))) ?? {};
}

/** All sessions of a workspace have one folder. */
function mayBeInScope(workspace: string, scope: ProjectScope): boolean {
  const cwd = asText(readState(join(workspace, listFolder(workspace).at(-1) ?? '')).cwd);
  return cwd === undefined || isInScope(cwd, scope);
}

/** Older releases note a session's folder only here. */
function findInIndex(session: string): string | undefined {
  const lines = readIfPossible(join(session, '..', '..', '..', 'session_index.jsonl')).split('\n');
  return asText(parseObject(lines.findLast((line) => line.includes(`"${basename(session)}"`)) ?? '')?.workDir);
}
