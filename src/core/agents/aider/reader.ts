// Aider keeps a project's chats in one Markdown file inside it.
import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { readText } from '../../base/files/read-text.ts';
import { hashText } from '../../base/hash.ts';
import type { App } from '../../store/app.ts';
import { locate } from '../kit/calls.ts';
import type { AgentReader, Cursor, TranscriptEvent } from '../kit/reader.ts';
import { toPrompt, toReply } from '../kit/turns.ts';
import { COMMAND, splitBlocks } from './blocks.ts';

const FILE = '.aider.chat.history.md';
/** A chat's start, in local time, is the only time in the file. */
const CHAT_START = /^# aider chat started at (\d{4}-\d\d-\d\d \d\d:\d\d:\d\d)[ \t]*$/m;
const SPOKEN_COMMAND = /^\/(?:ask|code|architect) /;

export const aiderReader: AgentReader = {
  home: (env) => join(env.userHome, '.aider'),
  listFolders: (env, scope) =>
    (scope?.folders ?? [env.cwd])
      .filter((path) => existsSync(join(path, FILE)))
      .map((path) => ({ path, transcripts: [FILE] })),
  recognises: (path) => basename(path) === FILE,
  read: readHistory,
};

function* readHistory(path: string, cursor: Cursor, app: App): Generator<TranscriptEvent> {
  const cwd = dirname(path);
  const [, ...parts] = readText(path).split(CHAT_START);
  const isOwn = isUntracked(app, cwd);
  for (let at = 0; at < parts.length; at += 2) {
    const startedAt = Date.parse(parts[at]?.replace(' ', 'T') ?? '');
    // The last chat that was read may have grown.
    if (!startedAt || startedAt < Number(cursor.state?.startedAt ?? 0)) continue;
    const id = hashText(`${cwd} ${parts[at]}`).slice(0, 16);
    yield { type: 'session', id, cwd };
    for (const event of translateChat(parts[at + 1] ?? '', id, startedAt, cwd))
      yield isOwn || event.type !== 'message' || event.role !== 'user' ? event : { ...event, origin: 'pasted' };
    cursor.state = { startedAt };
  }
}

/** A file that came with a clone or a download holds someone else's words, from which no rule may be learnt. */
function isUntracked({ env }: App, cwd: string): boolean {
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  const args = ['-c', 'core.fsmonitor=false', 'ls-files', '--error-unmatch', '--', FILE];
  return (
    spawnSync('git', args, { cwd, env: env.variables, stdio: 'ignore', timeout: 2000, windowsHide: true }).status === 1
  );
}

function* translateChat(chat: string, session: string, startedAt: number, cwd: string): Generator<TranscriptEvent> {
  // Aider writes the words of `/ask` and its like a second time, without the command.
  let spoken: string | undefined;
  for (const [index, { mark, lines }] of splitBlocks(chat).entries()) {
    const place = { id: `${session}-${index}`, time: startedAt + index };
    const text = lines.join('\n').trim();
    if (mark === '') yield* toReply(place, text);
    if (mark === '####') {
      const command = /^(?:\/run |\/test |!)(.+)/.exec(text)?.[1];
      const words = text.replace(SPOKEN_COMMAND, '');
      if (command) yield { type: 'action', ...place, kind: 'command', tool: '!', target: command };
      else if (!COMMAND.test(words) && words !== spoken) yield* toPrompt(place, [words], {});
      spoken = words === text ? undefined : words;
    }
    for (const [line, notice] of mark === '>' ? lines.entries() : []) {
      const [, file, command] = /^(?:Applied edit to (.+)|Running (.+))/.exec(notice) ?? [];
      const action = { type: 'action', ...place, id: `${place.id}-${line}` } as const;
      if (command) yield { ...action, kind: 'command', tool: 'run', target: command };
      if (!file) continue;
      yield { ...action, kind: 'edit', tool: 'edit', target: locate(file, cwd) };
      yield { type: 'result', id: action.id, output: '', failed: false };
    }
  }
}
