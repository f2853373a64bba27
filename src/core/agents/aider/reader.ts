// Aider keeps a project's chats in one Markdown file inside it.
import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { decodeText, detectUtf16 } from '../../base/files/read-text.ts';
import { hashText } from '../../base/hash.ts';
import type { App } from '../../store/app.ts';
import type { AgentReader, Cursor, TranscriptEvent } from '../kit/reader.ts';
import { splitBlocks } from './blocks.ts';
import { type Chat, toBlockId, translateChat } from './chat.ts';

type State = {
  /** Of the last chat that was read, which may have grown since. */
  startedAt?: number;
  /** The block at which the file ended, and how many lines it had. */
  last?: { index: number; lines: number };
};

const FILE = '.aider.chat.history.md';
/** A chat's start, in local time, is the only time in the file. */
const CHAT_START = /^# aider chat started at (\d{4}-\d\d-\d\d \d\d:\d\d:\d\d)[ \t]*$/m;

export const aiderReader: AgentReader = {
  home: (env) => join(env.userHome, '.aider'),
  listFolders: (env, scope) =>
    (scope?.folders ?? [env.cwd])
      .filter((path) => existsSync(join(path, FILE)))
      .map((path) => ({ path, transcripts: [FILE] })),
  recognises: (path) => basename(path) === FILE,
  listSessions: (path) => (basename(path) === FILE ? readChats(path).map(({ id }) => id) : []),
  read: readHistory,
};

function* readHistory(path: string, cursor: Cursor, app: App): Generator<TranscriptEvent> {
  const cwd = dirname(path);
  const isOwn = isUntracked(app, cwd);
  const { startedAt, last }: State = cursor.state ?? {};
  for (const chat of readChats(path, startedAt)) {
    yield { type: 'session', id: chat.id, cwd };
    if (chat.startedAt === startedAt && last && countLines(chat, last.index) > last.lines)
      yield { type: 'retract', id: toBlockId(chat, last.index) };
    for (const event of translateChat(chat, cwd))
      yield isOwn || event.type !== 'message' || event.role !== 'user' ? event : { ...event, origin: 'pasted' };
    const index = chat.blocks.length - 1;
    cursor.state = { startedAt: chat.startedAt, last: { index, lines: countLines(chat, index) } } satisfies State;
  }
}

const countLines = ({ blocks }: Chat, index: number): number => blocks[index]?.lines.findLastIndex(Boolean) ?? -1;

/** The chats in which the person typed something. */
function readChats(path: string, since = 0): Chat[] {
  const [, ...parts] = readWholeLines(path).split(CHAT_START);
  return parts.flatMap((start, at): Chat[] => {
    const startedAt = at % 2 === 0 && Date.parse(start.replace(' ', 'T'));
    if (!startedAt || startedAt < since) return [];
    const blocks = splitBlocks((parts[at + 1] ?? '').replace(/\n$/, ''));
    const first = blocks.findIndex(({ mark }) => mark === '####');
    if (first < 0) return [];
    // The id must outlast a move of the folder. The opening tells apart chats that began in the same second.
    const banner = blocks.slice(0, first).flatMap(({ mark, lines }) => (mark ? lines : []));
    const opening = [start, ...banner, blocks[first]?.lines[0] ?? ''].map((line) => line.trim());
    return [{ id: hashText(opening.join('\n')).slice(0, 16), startedAt, blocks }];
  });
}

/** Half a line has no mark yet, and half a character would make the file pass for another encoding. */
function readWholeLines(path: string): string {
  const bytes = readFileSync(path);
  if (detectUtf16(bytes)) return decodeText(bytes, path);
  const lines = bytes.subarray(0, bytes.lastIndexOf('\n') + 1);
  // A zero byte that a command printed must not make the whole history pass for a binary file.
  return decodeText(lines.includes(0) ? lines.filter(Boolean) : lines, path);
}

/** A file that came with a clone or a download holds someone else's words, from which no rule may be learnt. */
function isUntracked({ env }: App, cwd: string): boolean {
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  const args = ['-c', 'core.fsmonitor=false', 'ls-files', '--error-unmatch', '--', FILE];
  return (
    spawnSync('git', args, { cwd, env: env.variables, stdio: 'ignore', timeout: 2000, windowsHide: true }).status === 1
  );
}
