import { basename, dirname, join, sep } from 'node:path';
import type { Environment } from '../../base/environment.ts';
import { listFolder } from '../../base/files/folders.ts';
import { statFile } from '../../base/files/stat-file.ts';
import { hashText } from '../../base/hash.ts';
import { asObject, asObjects, asText, asTime, type JsonObject } from '../../base/json.ts';
import { type ToolTable, toActions } from '../kit/calls.ts';
import { readSessionLines } from '../kit/json-lines.ts';
import type { AgentReader, TranscriptEvent } from '../kit/reader.ts';
import { listSlugFolders } from '../kit/scope.ts';
import { toTodos } from '../kit/todos.ts';
import { type TurnState, toPrompt, toReply } from '../kit/turns.ts';
import { findWorkingFolder } from './working-folder.ts';

/** `reply` is the id of the turn's last reply so far. */
type State = TurnState & { reply?: string };

const TRANSCRIPTS = 'agent-transcripts';
const TOOLS: ToolTable = {
  Shell: ['command', 'command'],
  Read: ['read', 'path'],
  ReadFile: ['read', 'path'],
  Write: ['edit', 'path'],
  StrReplace: ['edit', 'path'],
  Delete: ['edit', 'path'],
  ApplyPatch: ['edit'],
  Glob: ['search', 'glob_pattern'],
  Grep: ['search', 'pattern'],
  SemanticSearch: ['search', 'query'],
  WebFetch: ['web', 'url'],
  WebSearch: ['web', 'search_term'],
  Task: ['delegate', 'prompt'],
};

const home = (env: Environment): string => join(env.userHome, '.cursor');
const isSubagentFile = (path: string): boolean => basename(dirname(path)) === 'subagents';

export const cursorReader: AgentReader = {
  home,
  listFolders: (env, scope) =>
    listSlugFolders(join(home(env), 'projects'), scope).map((project) => {
      const path = join(project, TRANSCRIPTS);
      return { path, transcripts: listTranscripts(path) };
    }),
  isSubagentFile,
  folderOf,
  recognises: (_path, head) => /^\W?\{"role": ?"(?:user|assistant)", ?"message":/.test(head),
  read: (path, cursor, app) =>
    readSessionLines<State>(path, cursor, function* (record, state, line) {
      const own = basename(path, '.jsonl');
      const subagent = isSubagentFile(path) ? own : undefined;
      if (!state.session) {
        const slug = basename(dirname(folderOf(path)));
        const cwd = findWorkingFolder(app, slug, path);
        const id = subagent ? basename(dirname(dirname(path))) : own;
        state.session = { type: 'session', id, cwd, projectName: cwd ? undefined : slug };
        yield state.session;
      }
      // Records have no ids, and a line's number is used again after the person edits a prompt.
      const id = hashText(`${own} ${line} ${JSON.stringify(record)}`).slice(0, 20);
      yield* translateRecord(record, { id, subagent, path }, state);
    }),
};

function folderOf(path: string): string {
  const at = path.lastIndexOf(sep + TRANSCRIPTS + sep);
  return at < 0 ? dirname(path) : path.slice(0, at + 1 + TRANSCRIPTS.length);
}

/** A chat is a file, or a folder with that file and its subagents. */
function listTranscripts(folder: string, inner = ''): string[] {
  return listFolder(join(folder, inner)).flatMap((name) => {
    if (name.endsWith('.jsonl')) return join(inner, name);
    return inner === '' || name === 'subagents' ? listTranscripts(folder, join(inner, name)) : [];
  });
}

function* translateRecord(
  { role, type, status, message }: JsonObject,
  { id, subagent, path }: { id: string; subagent: string | undefined; path: string },
  state: State,
): Generator<TranscriptEvent> {
  const blocks = asObjects(asObject(message).content);
  const text = blocks.flatMap((block) => (block.type === 'text' && asText(block.text)) || []).join('\n');
  // Only a prompt has a time, and in older files not even that. What follows it is a millisecond apart.
  const stated = role === 'user' ? (readTime(text) ?? Math.floor(statFile(path)?.mtimeMs ?? 0)) : 0;
  const next = (index: number) => {
    state.time = Math.max((state.time ?? 0) + 1, stated);
    return { id: `${id}-${index}`, time: state.time, subagent };
  };
  if (type === 'turn_ended') {
    if (status === 'aborted') state.reaction = 'interruption';
    if (status === 'success' && state.reply) yield { type: 'answer', id: state.reply, time: state.time ?? 0 };
    yield { type: 'turn-end', time: state.time ?? 0, subagent };
  } else if (role === 'user') {
    // The prompt comes last, after attached files that may hold the same tags.
    const [start, end] = [text.lastIndexOf('<user_query>'), text.lastIndexOf('</user_query>')];
    const place = next(0);
    state.reply = undefined;
    if (start >= 0 && end > start) yield* toPrompt(place, [text.slice(start + '<user_query>'.length, end)], state);
  } else if (role === 'assistant') {
    const replies = toReply(next(0), text.replaceAll(/^\[REDACTED\]$/gm, ''));
    state.reply = replies[0]?.id ?? state.reply;
    yield* replies;
    for (const [index, { type: kind, name, input }] of blocks.entries()) {
      if (kind !== 'tool_use' || /\baml$/.test(asText(asObject(input).server) ?? '')) continue;
      if (name !== 'TodoWrite') yield* toActions(TOOLS, next(index + 1), name, input, state.session?.cwd);
      // A list that is to be merged names only what changed, so no list is better than the outdated one.
      else if (!subagent)
        yield { type: 'todos', todos: asObject(input).merge ? [] : toTodos(asObject(input).todos, 'content') };
    }
  }
}

/** Reads `Monday, Aug 24, 2026, 3:01 PM (UTC-5)`. */
function readTime(text: string): number | undefined {
  const [, local, zone] = /<timestamp>\w+, ([^<(]{10,40})\((UTC[-+\d:]{0,6})\)/.exec(text) ?? [];
  return local ? asTime(local + zone) : undefined;
}
