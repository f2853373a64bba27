import { asObject, asText, asTime, type JsonObject } from '../../base/json.ts';
import { closeCall, openCall, type Place, type ToolTable, toActions } from '../kit/calls.ts';
import type { TranscriptEvent } from '../kit/reader.ts';
import { type TurnState, toPrompt, toRefusal, toReply, toSummary } from '../kit/turns.ts';

export type State = TurnState & { hasRunSql?: true };

const TOOLS: ToolTable = {
  bash: ['command', 'command'],
  powershell: ['command', 'command'],
  view: ['read', 'path'],
  create: ['edit', 'path'],
  edit: ['edit', 'path'],
  apply_patch: ['edit', 'input'],
  glob: ['search', 'pattern'],
  grep: ['search', 'pattern'],
  rg: ['search', 'pattern'],
  web_fetch: ['web', 'url'],
  web_search: ['web', 'query'],
  task: ['delegate', 'prompt'],
  ask_user: ['other', 'question', 'message'],
};
const BOOKKEEPING = /^(?:sql|report_intent|task_complete|(?:read|stop|list)_(?:bash|powershell|agents?))$/;
/** A command counts as a success whatever its exit code, which stands at the end of its output. */
const EXIT = /\n?<[^<>\n]{0,60} with exit code (-?\d+)>\s*$/;
const HOOK_TEXT = /\n\nTool "[^"]{1,100}" \w+\. Additional guidance from .*/s;
const REFUSAL = /^The user rejected this tool call(?:\. User feedback: (.*))?/s;
const SUMMARY_TAG =
  /<(\/?)(overview|history|work_done|technical_details|important_files|next_steps|checkpoint_title)>\n?/g;

export function* translateEvent(event: JsonObject, state: State, line: number): Generator<TranscriptEvent> {
  const data = asObject(event.data);
  state.time = asTime(event.timestamp) ?? state.time ?? 0;
  const id = asText(event.id) ?? `${state.session?.id}:${line}`;
  const place = { id, time: state.time, subagent: asText(event.agentId) ?? asText(data.parentToolCallId) };
  switch (event.type) {
    case 'session.start':
    case 'session.resume':
    case 'session.context_changed': {
      const { cwd, branch } = asObject(data.context ?? data);
      const session = { type: 'session', id: asText(data.sessionId) ?? id, cwd: asText(cwd) } as const;
      state.session = { ...session, ...state.session, branch: asText(branch) };
      return yield state.session;
    }
    case 'user.message':
      // A prompt with a source is a skill's, a subagent's or the client's own.
      if (!place.subagent && ((data.source ?? 'user') !== 'user' || data.isAutopilotContinuation)) return;
      return yield* toPrompt(
        place,
        [asText(data.content) ?? ''],
        state,
        data.delivery === 'steering' ? 'steering' : undefined,
      );
    case 'assistant.message':
      return yield* toReply(place, asText(data.content) ?? '');
    case 'session.task_complete':
      return yield* toReply(place, asText(data.summary) ?? '');
    case 'tool.execution_start':
      if (data.toolName === 'sql') state.hasRunSql = true;
      if (BOOKKEEPING.test(asText(data.toolName) ?? '')) return;
      return yield* openCall(
        state,
        data.toolCallId,
        toActions(TOOLS, place, data.toolName, data.arguments, state.session?.cwd),
      );
    case 'tool.execution_complete':
      return yield* translateResult(data, place, state);
    case 'session.compaction_complete':
      return yield* toSummary(place, toHeadings(asText(data.summaryContent) ?? ''));
    case 'abort':
      if (!place.subagent) state.reaction ??= 'interruption';
  }
}

/** A compaction's summary has its sections in tags. */
function toHeadings(summary: string): string {
  const toHeading = (name: string): string => `## ${name.charAt(0).toUpperCase()}${name.slice(1).replace('_', ' ')}\n`;
  return summary.replaceAll(SUMMARY_TAG, (_tag, closing, name) => (closing ? '' : toHeading(name)));
}

export function readOutput(result: string): { output: string; failed: boolean } {
  const text = result.replace(HOOK_TEXT, '');
  const [ending = '', code = '0'] = EXIT.exec(text.slice(-100)) ?? [];
  return { output: text.slice(0, text.length - ending.length), failed: code !== '0' };
}

function* translateResult(data: JsonObject, place: Place, state: State): Generator<TranscriptEvent> {
  const error = asText(asObject(data.error).message);
  const shown = readOutput(error ?? asText(asObject(data.result).content) ?? '');
  const refusal = REFUSAL.exec(error ?? '');
  const results = closeCall(
    state,
    data.toolCallId,
    refusal ? '' : shown.output,
    data.success === false || shown.failed,
  );
  yield* results;
  if (refusal && results[0]) yield* toRefusal({ ...place, id: results[0].id }, refusal[1], state);
}
