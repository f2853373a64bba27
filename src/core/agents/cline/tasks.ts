// Before release 3 of the command-line client, Cline kept each session in `tasks/ID/`. What it showed to the person is
// read, since that has one form for all models and tells the person's words from the client's.
import { basename, join, win32 } from 'node:path';
import { listFolder } from '../../base/files/folders.ts';
import { readIfPossible } from '../../base/files/read-if-possible.ts';
import { asEpoch, asObjects, asText, type JsonObject, parseJson, parseObject } from '../../base/json.ts';
import { type Place, type ToolTable, toActions } from '../kit/calls.ts';
import type { ProjectScope, SourceFolder, TranscriptEvent } from '../kit/reader.ts';
import { isInScope } from '../kit/scope.ts';
import { toAnswers, toPrompt, toRefusal, toReply, toSummary } from '../kit/turns.ts';

export const TASK_FILE = 'ui_messages.json';

const TOOLS: ToolTable = {
  command: ['command', 'command'],
  followup: ['other', 'question'],
  newFileCreated: ['edit', 'path'],
  editedExistingFile: ['edit', 'path'],
  fileDeleted: ['edit', 'path'],
  readFile: ['read', 'path'],
  searchFiles: ['search', 'regex'],
  listFilesTopLevel: ['search', 'path'],
  listFilesRecursive: ['search', 'path'],
  listCodeDefinitionNames: ['search', 'path'],
  webFetch: ['web', 'path'],
  webSearch: ['web', 'path'],
};
const RESULT_HEADING = /^\[\w+ for '(.{1,2000}?)'[^\n]{0,200}?\] Result:\n/ms;
/** What the client adds to a request, after the results. */
const APPENDED = /^(?:<environment_details>|# task_progress|# TODO LIST)/m;
const FAILURE = /^(?:Command failed with exit code|The tool execution failed)/;
const REFUSAL = /^The user denied this operation/;
const CHECK_BOX = /^\s*- \[([ xX])\] (.+)$/gm;

interface Call {
  place: Place;
  tool: string;
  input: JsonObject;
  /** Its result, once the model has been sent it. */
  output?: string;
}

export function listTasks(dataFolder: string, scope: ProjectScope | undefined): SourceFolder[] {
  const tasks = join(dataFolder, 'tasks');
  const ids = scope
    ? readIndex(dataFolder).flatMap(({ id, cwd }) => (cwd && isInScope(cwd, scope) ? id : []))
    : listFolder(tasks);
  return ids.map((id) => ({
    path: join(tasks, id),
    transcripts: listFolder(join(tasks, id)).filter((name) => name === TASK_FILE),
  }));
}

function readIndex(dataFolder: string): { id: string; cwd: string | undefined }[] {
  const items = asObjects(parseJson(readIfPossible(join(dataFolder, 'state', 'taskHistory.json'))));
  return items.map((item) => ({ id: basename(String(item.id)), cwd: asText(item.cwdOnTaskInitialization) }));
}

export function* readTask(folder: string, all: JsonObject[]): Generator<TranscriptEvent> {
  const entries = all.filter(({ partial }) => partial !== true);
  // A call's result stands only in the next request to the model.
  const findRequest = (from: number): string => {
    for (let at = from; at < entries.length; at++)
      if (entries[at]?.say === 'api_req_started')
        return asText(parseObject(asText(entries[at]?.text) ?? '')?.request) ?? '';
    return '';
  };
  const cwd = findFolder(folder, findRequest(0));
  yield { type: 'session', id: basename(folder), cwd };
  let time = 0;
  /** The call that waits for the person. */
  let asked: Call | undefined;
  for (const [index, entry] of entries.entries()) {
    time = Math.max(time + 1, asEpoch(entry.ts) ?? 0);
    const place = { id: String(time), time };
    const [kind, text] = [entry.say ?? entry.ask, asText(entry.text) ?? ''];
    const call = toCall(place, kind, text);
    if (index === 0) yield* toPrompt(place, [text], {});
    else if (kind === 'user_feedback') yield* translateFeedback(place, text, asked, index === entries.length - 1);
    else if (kind === 'text' || kind === 'completion_result') yield* toReply(place, text.replace(/HAS_CHANGES$/, ''));
    else if (kind === 'plan_mode_respond') yield* toReply(place, asText(parseObject(text)?.response) ?? '');
    else if (kind === 'task_progress') yield toTodos(text);
    else if (call?.tool === 'summarizeTask') yield* toSummary(place, asText(call.input.content));
    else if (call) {
      call.output = findResult(findRequest(index), call.input);
      yield* translateCall(call, cwd);
      asked = entry.ask ? call : undefined;
    }
    if (kind === 'user_feedback' || kind === 'api_req_started') asked = undefined;
  }
}

/** The first request names the folder, or with several folders open only its last part. */
function findFolder(task: string, request: string): string | undefined {
  const named = /^# Current Working Directory \((.+)\) Files$/m.exec(request)?.[1];
  // Windows' test takes a POSIX path for absolute too.
  if (named && win32.isAbsolute(named)) return named;
  return readIndex(join(task, '..', '..')).find(({ id }) => id === basename(task))?.cwd;
}

function toCall(place: Place, kind: unknown, text: string): Call | undefined {
  if (kind === 'command') return { place, tool: kind, input: { command: text.replace(/REQ_APP$/, '') } };
  const input = kind === 'tool' || kind === 'followup' ? parseObject(text) : undefined;
  return input && { place, tool: asText(input.tool) ?? String(kind), input };
}

/** A request may hold several results, each headed by what its call worked on. */
function findResult(request: string, { command, regex, path }: JsonObject): string | undefined {
  const [, ...parts] = (request.split(APPENDED, 1)[0] ?? '').split(RESULT_HEADING);
  const at = parts.findIndex((part, index) => index % 2 === 0 && part === (command ?? regex ?? path));
  return at >= 0 ? parts[at + 1]?.trim() : parts.length === 2 ? parts[1]?.trim() : undefined;
}

function* translateCall({ place, tool, input, output }: Call, cwd: string | undefined): Generator<TranscriptEvent> {
  if (!Object.hasOwn(TOOLS, tool)) return;
  yield* toActions(TOOLS, place, tool, input, cwd);
  if (output === undefined) return;
  const failed = FAILURE.test(output);
  const said =
    tool === 'command' || failed ? output.replace(/^Command (?:failed|executed).*\n?(?:Output:\n)?/, '') : '';
  const isRefused = REFUSAL.test(output);
  yield { type: 'result', id: place.id, output: isRefused ? '' : said, failed: failed || isRefused };
}

function translateFeedback(place: Place, text: string, asked: Call | undefined, isLast: boolean): TranscriptEvent[] {
  if (!asked || !text) return toPrompt(place, [text], {});
  const action = { id: asked.place.id, time: place.time };
  if (asked.tool === 'followup') {
    const { question, options } = asked.input;
    return toAnswers(action, [{ question: asText(question) ?? '', answers: [text], offered: [options ?? []].flat() }]);
  }
  // Only the request that follows says whether the words came with a yes or a no.
  if (isLast) return [];
  return REFUSAL.test(asked.output ?? '') ? toRefusal(action, text, {}) : toPrompt(place, [text], {}, 'steering');
}

function toTodos(list: string): TranscriptEvent {
  const boxes = [...list.matchAll(CHECK_BOX)];
  return {
    type: 'todos',
    todos: boxes.map(([, mark, content = '']) => ({ content, status: mark === ' ' ? 'pending' : 'completed' })),
  };
}
