import { basename, dirname, join } from 'node:path';
import { AmlError } from '../../base/errors.ts';
import { listFolder } from '../../base/files/folders.ts';
import { readIfPossible } from '../../base/files/read-if-possible.ts';
import { readText } from '../../base/files/read-text.ts';
import { statFile } from '../../base/files/stat-file.ts';
import { asObject, asObjects, asText, type JsonObject, parseJson, parseObject } from '../../base/json.ts';
import { LIMITS } from '../../base/limits.ts';
import type { AgentReader, TranscriptEvent } from '../kit/reader.ts';
import { isInScope } from '../kit/scope.ts';
import { clineHome, listDataFolders } from './folders.ts';
import { translateMessages } from './messages.ts';
import { listTasks, readTask, TASK_FILE } from './tasks.ts';

const ENDING = '.messages.json';
/** The sessions that are looked at for one project. Their names sort by time. */
const RECENT_SESSIONS = 200;

const isSubagentFile = (path: string): boolean => basename(path, ENDING) !== basename(dirname(path));

export const clineReader: AgentReader = {
  home: clineHome,
  listFolders(env, scope) {
    const sessions = join(clineHome(env), 'sessions');
    const all = listFolder(sessions).map((name) => join(sessions, name));
    const wanted = scope
      ? all
          .sort()
          .slice(-RECENT_SESSIONS)
          .filter((path) => isInScope(asText(readManifest(path).cwd) ?? '', scope))
      : all;
    return [
      ...wanted.map((path) => ({ path, transcripts: listFolder(path).filter((name) => name.endsWith(ENDING)) })),
      ...listDataFolders(env).flatMap((folder) => listTasks(folder, scope)),
    ];
  },
  listSideFiles: (path) => [
    basename(path) === TASK_FILE ? 'api_conversation_history.json' : `${basename(dirname(path))}.json`,
  ],
  recognises: (path) => path.endsWith(ENDING) || basename(path) === TASK_FILE,
  read: (path) =>
    basename(path) === TASK_FILE ? readTask(dirname(path), asObjects(readWhole(path))) : readSession(path),
};

function readManifest(folder: string): JsonObject {
  return parseObject(readIfPossible(join(folder, `${basename(folder)}.json`))) ?? {};
}

/** Each file is one JSON value, which is rewritten whole. */
function readWhole(path: string): unknown {
  if ((statFile(path)?.size ?? 0) > LIMITS.transcriptLineBytes) {
    throw new AmlError(`It is larger than ${LIMITS.transcriptLineBytes / 2 ** 20} MB.`);
  }
  const value = parseJson(readText(path));
  if (!value || typeof value !== 'object')
    throw new AmlError('It is not whole JSON.', 'It is read once it is complete.');
  return value;
}

function* readSession(path: string): Generator<TranscriptEvent> {
  const file = asObject(readWhole(path));
  const { cwd, interactive, metadata } = readManifest(dirname(path));
  const { title, sessionHistoryOrigin } = asObject(metadata);
  const session = {
    type: 'session',
    id: basename(dirname(path)),
    cwd: asText(cwd),
    interactive: interactive !== false,
    automated: asObject(sessionHistoryOrigin).mode === 'automation',
  } as const;
  yield session;
  if (asText(title)) yield { type: 'title', title: String(title) };
  const subagent = isSubagentFile(path) ? basename(path, ENDING) : undefined;
  yield* translateMessages(asObjects(file.messages), subagent, session.cwd);
}
