import { hashQuickly } from '../../base/hash.ts';
import { asEpoch, asObject, asObjects, asText, type JsonObject } from '../../base/json.ts';
import type { Reaction } from '../../store/history/history.ts';
import { type Place, type ToolTable, toActions } from '../kit/calls.ts';
import type { SessionEvent, TranscriptEvent } from '../kit/reader.ts';
import { toTodos } from '../kit/todos.ts';
import { toAnswers, toPrompt, toRefusal, toReply, toSummary } from '../kit/turns.ts';

export interface Thread {
  session: SessionEvent;
  subagent: string | undefined;
  title: string | undefined;
}

const TOOLS: ToolTable = {
  bash: ['command', 'command'],
  read: ['read', 'filePath', 'path'],
  edit: ['edit', 'filePath', 'path'],
  multiedit: ['edit', 'filePath'],
  write: ['edit', 'filePath', 'path'],
  apply_patch: ['edit', 'patchText'],
  glob: ['search', 'pattern'],
  grep: ['search', 'pattern'],
  list: ['search', 'path'],
  webfetch: ['web', 'url'],
  websearch: ['web', 'query'],
  task: ['delegate', 'prompt'],
};
const REFUSAL = /^The user rejected permission to use this specific tool call(?: with the following feedback: (.*))?/s;

export function* translateMessage(
  thread: Thread,
  created: number,
  message: JsonObject,
  parts: JsonObject[],
  reaction: Reaction | undefined,
): Generator<TranscriptEvent> {
  const { subagent, session } = thread;
  // A fork copies messages under new ids but with their times, so an id is made of the time.
  const id = `${created}-${hashQuickly(`${message.role} ${session.cwd}`) >>> 0}`;
  // opencode adds synthetic parts itself, such as the contents of an attached file.
  const isSpoken = (part: JsonObject): boolean => part.type === 'text' && !part.synthetic && !part.ignored;
  const texts = parts.flatMap((part) => (isSpoken(part) && asText(part.text)) || []);
  const isComplete = asObject(message.time).completed !== undefined;
  if (message.role === 'user') {
    yield* toPrompt({ id, time: created, subagent }, session.interactive ? texts : texts.map(unquote), {}, reaction);
    return;
  }
  if (message.summary === true) {
    if (isComplete) yield* toSummary({ id, time: created, subagent }, texts.join('\n'));
    return;
  }
  let time = created;
  for (const [index, part] of parts.entries()) {
    if (!isSpoken(part) && part.type !== 'tool') continue;
    const { start, end } = asObject(asObject(part.state ?? part).time);
    time = Math.max(time + 1, asEpoch(start) ?? 0);
    const place = { id: `${id}-${index}`, time, subagent };
    if (part.type === 'tool') yield* translateCall(place, part, session.cwd);
    else if (isComplete || end) yield* toReply(place, asText(part.text) ?? '');
  }
  if (isComplete && message.finish === 'stop') yield { type: 'turn-end', time, subagent };
}

/** Whether the person ended the agent's turn at this message, and has not yet said why. */
export function isStopped(message: JsonObject, parts: JsonObject[]): 'interruption' | 'refusal' | undefined {
  if (asObject(message.error).name === 'MessageAbortedError') return 'interruption';
  const refusals = parts.map(({ state }) => REFUSAL.exec(asText(asObject(state).error) ?? ''));
  return refusals.some((refusal) => refusal && !refusal[1]) ? 'refusal' : undefined;
}

/** `opencode run` puts quotes around an argument that has a space. */
function unquote(text: string): string {
  const isQuoted = /^".*"$/s.test(text) && !/(?<!\\)"/.test(text.slice(1, -1));
  return isQuoted ? text.slice(1, -1).replaceAll('\\"', '"') : text;
}

function* translateCall(
  place: Place,
  { tool, state }: JsonObject,
  cwd: string | undefined,
): Generator<TranscriptEvent> {
  const { status, input, output, error, metadata, time } = asObject(state);
  // A pending call has no arguments yet.
  if (status === 'pending') return;
  if (tool === 'todowrite') {
    if (!place.subagent && status === 'completed')
      yield { type: 'todos', todos: toTodos(asObject(input).todos, 'content') };
    return;
  }
  const actions = toActions(TOOLS, place, tool, input, cwd);
  yield* actions;
  if (status === 'running') return;
  const { exit, answers } = asObject(metadata);
  const failed = status === 'error' || (typeof exit === 'number' && exit !== 0);
  const refusal = REFUSAL.exec(asText(error) ?? '');
  // The person's words are a message, and are not kept a second time.
  const text = refusal || tool === 'question' ? '' : (asText(error) ?? asText(output) ?? '');
  for (const { id } of actions) yield { type: 'result', id, output: text, failed };
  if (refusal) yield* toRefusal(place, refusal[1], {});
  if (tool !== 'question' || !Array.isArray(answers)) return;
  const questions = asObjects(asObject(input).questions).map(({ question, options }, index) => ({
    question: asText(question) ?? '',
    answers: [answers[index]].flat().flatMap((answer) => asText(answer) ?? []),
    offered: asObjects(options).map(({ label }) => label),
  }));
  yield* toAnswers({ ...place, time: Math.max(place.time, asEpoch(asObject(time).end) ?? 0) }, questions);
}
