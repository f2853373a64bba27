import { locate, type Place } from '../kit/calls.ts';
import type { TranscriptEvent } from '../kit/reader.ts';
import { toPrompt, toReply } from '../kit/turns.ts';
import { type Block, COMMAND } from './blocks.ts';
import { dropEdits } from './edits.ts';

export interface Chat {
  id: string;
  startedAt: number;
  blocks: Block[];
}

const SPOKEN_COMMAND = /^\/(?:ask|code|architect) /;
const DEED = /^(?:Applied edit to (.+)|Running (.+)|(Commit|Removed:) ([\da-f]{7,40}) (.+))/;

export const toBlockId = ({ id }: Chat, index: number): string => `${id}-${index}`;

export function* translateChat(chat: Chat, cwd: string): Generator<TranscriptEvent> {
  // Aider writes the words of `/ask` and its like a second time, without the command.
  let spoken: string | undefined;
  let reply: string | undefined;
  let time = chat.startedAt;
  const commits = new Map<string, string>();
  for (const [index, { mark, lines }] of chat.blocks.entries()) {
    const place = { id: toBlockId(chat, index), time: time++ };
    const text = lines.join('\n').trim();
    const events: TranscriptEvent[] = [];
    if (mark === '') events.push(...toReply(place, dropEdits(text)));
    if (mark === '####') {
      const command = /^(?:\/run |\/test |!)(.+)/.exec(text)?.[1];
      const words = text.replace(SPOKEN_COMMAND, '');
      if (command) events.push({ type: 'action', ...place, kind: 'command', tool: '!', target: command });
      else if (!COMMAND.test(words) && words !== spoken) events.push(...toPrompt(place, [words], {}));
      spoken = words === text ? undefined : words;
    }
    for (const [line, notice] of mark === '>' ? lines.entries() : []) {
      if (DEED.test(notice))
        events.push(...translateDeed(notice, { id: `${place.id}-${line}`, time: time++ }, cwd, commits));
    }
    yield* events;
    if (events[0]?.type === 'message') reply = events[0].role === 'assistant' ? place.id : undefined;
    // The model has had its say before Aider edits, commits and runs anything.
    else if (reply && mark === '>' && events.some(({ type }) => type === 'action'))
      yield { type: 'answer', id: reply, time: time - 1 };
  }
}

/** `commits` holds the action of each commit so far, by its hash. */
function translateDeed(notice: string, place: Place, cwd: string, commits: Map<string, string>): TranscriptEvent[] {
  const [, file, command, verb, hash = '', subject] = DEED.exec(notice) ?? [];
  const action = { type: 'action', ...place } as const;
  const result = { type: 'result', id: place.id, output: '', failed: false } as const;
  if (command) return [{ ...action, kind: 'command', tool: 'run', target: command }];
  if (file) return [{ ...action, kind: 'edit', tool: 'edit', target: locate(file, cwd) }, result];
  // `/undo` resets the branch, so nothing is left of the commit.
  if (verb !== 'Commit') return commits.has(hash) ? [{ type: 'retract', id: String(commits.get(hash)) }] : [];
  commits.set(hash, place.id);
  // In git's own words, by which every agent's commits are known. Aider does not name the branch.
  return [
    { ...action, kind: 'command', tool: 'commit', target: `git commit -m ${JSON.stringify(subject)}` },
    { ...result, output: `[HEAD ${hash}] ${subject}` },
  ];
}
