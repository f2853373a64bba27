import { resolve } from 'node:path';
import { AGENTS } from '../agents/agents.ts';
import type { Agent, HookPurpose } from '../agents/kit/agent.ts';
import { WRAPPED_VARIABLE } from '../agents/set-up/wrap.ts';
import type { Environment } from '../base/environment.ts';
import { UsageError } from '../base/errors.ts';
import { asText, type JsonObject } from '../base/json.ts';
import { writeLog } from '../base/log.ts';
import type { App } from '../store/app.ts';
import { explainStoreError } from '../store/db/db.ts';
import {
  closeSession,
  type LiveSession,
  REQUEST_KIND,
  readLiveSession,
  type SessionName,
  saveLiveSession,
  toMemoryKey,
} from '../store/history/live-sessions.ts';
import { selectSessions } from '../store/history/sessions.ts';
import { recordUse } from '../store/memories/usage.ts';
import { isExcluded } from '../store/projects/exclude.ts';
import { findProject } from '../store/projects/identify.ts';
import { dropSilenced } from '../store/told/silence.ts';
import { recordTold, type ToldEvent } from '../store/told/told.ts';
import { STARTS } from './context/resolved-request.ts';
import { wrapInTag } from './quote.ts';
import { listWrittenIds } from './team/written.ts';

export interface HookCall {
  agent: Agent;
  purpose: HookPurpose;
  /** What the agent sent. */
  input: JsonObject;
  /** True for a hook that `wrap` registered, rather than `install`. */
  isWrapped: boolean;
  budget?: number;
  query?: string;
  /** A session whose work is handed over. */
  from?: string;
  /** Learns from what has just been read, and from a session that has ended. Upkeep does that, which is a layer above. */
  learn(app: App, ended?: string): Promise<void>;
}

export interface HookReply {
  /** Text that is added to the agent's context. */
  context?: string;
  /** Text that is shown to the user. */
  notice?: string;
}

/** The size limit of a hook's reply. Past 10,000, Claude Code passes on only a preview. */
const MOST_BYTES = 9300;

/** The agent's own name for an event, given in any case and with or without hyphens. */
export function findHookEvent({ hooks, label }: Agent, name: string): [event: string, purpose: HookPurpose] {
  if (!hooks) throw new UsageError(`aml has no hooks for ${label}.`, 'To print what an agent is told: aml context');
  const wanted = name.replaceAll(/[-_]/g, '').toLowerCase();
  const found = Object.entries(hooks).find(([event]) => event.toLowerCase() === wanted);
  if (found) return found;
  throw new UsageError(`aml has no hook "${name}" for ${label}.`, `It has: ${Object.keys(hooks).join(', ')}`);
}

/** Whether `wrap` already does this part for the running agent, so that an installed hook would do it twice. */
export function isCovered(env: Environment, { agent, isWrapped }: HookCall, part: 'hooks' | 'context'): boolean {
  return !isWrapped && env.variables[WRAPPED_VARIABLE] === `${agent.name}:${part}`;
}

export async function runHook(app: App, call: HookCall): Promise<HookReply> {
  const caller = AGENTS.find((agent) => agent.ownsHookInput?.(call.input)) ?? call.agent;
  const name = { agent: caller.name, session: asText(call.input.session_id ?? call.input.conversation_id) ?? '' };
  const reply = await answer(app, call, name);
  const text = reply.context && dropSilenced(app.db, reply.context);
  if (text) {
    const event = (call.purpose === 'tool' ? 'failure' : call.purpose) as ToldEvent;
    recordTold(app, { ...name, project: findProject(app, findFolder(app, call, name)), event, text });
  }
  return { ...reply, context: text };
}

async function answer(app: App, call: HookCall, name: SessionName): Promise<HookReply> {
  if (call.purpose === 'start') return answerStart(app, call, name);
  if (call.purpose === 'prompt') return { context: await answerPrompt(app, call, name) };
  if (call.purpose === 'edit') return { context: await answerEdit(app, call, name) };
  if (call.purpose === 'tool') return { context: await answerFailure(app, call, name) };
  if (app.config['hooks.capture']) {
    const { captureProject, captureTranscript } = await import('../ingest/capture.ts');
    await captureTranscript(app, name.agent, asText(call.input.transcript_path));
    if (call.purpose === 'end') await captureProject(app, findFolder(app, call, name));
    await call.learn(app, call.purpose === 'end' ? name.session : undefined);
  }
  if (call.purpose === 'end' && name.session) closeSession(app, name);
  return {};
}

/**
 * Finds the folder in which the session began.
 * The `cwd` of a later hook will not do, since it follows the agent's `cd`.
 */
function findFolder({ db, env }: App, { input }: HookCall, { agent, session }: SessionName): string {
  const [known] = input.source === undefined ? selectSessions(db, 'external_id = ? AND agent = ?', session, agent) : [];
  // Cursor runs Claude Code's hooks too, from a folder of its own and with no `cwd`.
  const [root] = [input.workspace_roots].flat();
  return known?.cwd ?? asText(input.cwd) ?? asText(root) ?? asText(env.variables.CLAUDE_PROJECT_DIR) ?? env.cwd;
}

async function answerStart(app: App, call: HookCall, name: SessionName): Promise<HookReply> {
  const folder = findFolder(app, call, name);
  const { freshen } = await import('../ingest/freshen.ts');
  const { buildContext } = await import('./context/context.ts');
  const { problem, isBehind } = await freshen(app, folder);
  if (problem) writeLog(app, 'hook: new transcripts were not read', problem);
  await call.learn(app);
  const { budget, query } = call;
  const start = STARTS.find((one) => one === call.input.source) ?? 'startup';
  // Once the session has work of its own, that is what it goes on with.
  const from = start === 'startup' || start === 'resume' ? call.from : undefined;
  const context =
    call.isWrapped || app.config['hooks.context']
      ? buildContext(app, { ...name, folder, budget, query, start, from, isBehind, maxBytes: MOST_BYTES })
      : undefined;
  // A memory that was cut short may still be recalled for its other parts.
  const given = context?.items.flatMap(({ id, text }) =>
    id === undefined || text.endsWith('…') ? [] : toMemoryKey(id),
  );
  // A compaction loses what the agent was told. The requests to store a rule are kept, since learning reads them.
  const earlier = (readLiveSession(app, name)?.told ?? []).filter(
    (key) => start !== 'compact' || key.startsWith(`${REQUEST_KIND}:`),
  );
  const told = [...earlier, ...(given ?? [])];
  remember(app, name, { nudgedAt: app.env.now(), told });
  if (isCovered(app.env, call, 'context')) return {};
  // `wrap` has already printed these notices.
  const notice = call.isWrapped ? undefined : (problem?.message ?? context?.hint);
  return { context: context?.text, notice };
}

async function answerPrompt(app: App, call: HookCall, name: SessionName): Promise<string | undefined> {
  const { config, env } = app;
  const folder = findFolder(app, call, name);
  const known = readLiveSession(app, name);
  const { nudgedAt, told } = known ?? { nudgedAt: env.now(), told: [] };
  const { promptField } = call.agent;
  const prompt = asText(call.input[promptField ?? 'prompt']) ?? '';
  if (promptField && !prompt) return undefined;
  const project = findProject(app, folder) ?? null;
  const had = [...told, ...listWrittenIds(app, { agent: name.agent, folder, project }).map(toMemoryKey)];
  // Only this hook loads the classifier and the ranker.
  const { recallForPrompt } = await import('./recall/recall.ts');
  const { heedPrompt } = await import('./rules/heed-prompt.ts');
  const heeded = heedPrompt(app, {
    prompt,
    project,
    told: had,
    mayAsk: config['hooks.nudge'] && !isExcluded(app, folder),
    isOverdue: env.now() - nudgedAt >= config['hooks.nudge_seconds'] * 1000,
  });
  const recall = await recallForPrompt(app, {
    prompt: config['hooks.recall'] ? prompt : '',
    project,
    session: name.session,
    told: [...had, ...heeded.keys],
    beside: heeded.lines,
  });
  const lines = [...recall.lines, ...heeded.lines];
  if (known && lines.length === 0 && recall.keys.length === 0) return undefined;
  const live = { nudgedAt: heeded.hasAsked ? env.now() : nudgedAt, told: [...told, ...recall.keys, ...heeded.keys] };
  // Nothing is added unless the store can record that it was, or it would come again with every prompt.
  if (!remember(app, name, live)) return undefined;
  await recordUse(app, [...recall.memoryIds, ...heeded.memoryIds]);
  return lines.length > 0 ? wrapInTag(lines) : undefined;
}

async function answerEdit(app: App, call: HookCall, name: SessionName): Promise<string | undefined> {
  const written = (app.config['hooks.edit'] && call.agent.readEdit?.(call.input)) || [];
  const folder = findFolder(app, call, name);
  const project = written.length > 0 ? findProject(app, folder) : undefined;
  if (!project) return undefined;
  // A subagent has heard nothing of what its session was told.
  const listener = { ...name, session: [name.session, asText(call.input.agent_id)].filter(Boolean).join('/') };
  const live = readLiveSession(app, listener) ?? { nudgedAt: app.env.now(), told: [] };
  let inInstructions: number[] | undefined;
  const isMemoryTold = (id: number): boolean => {
    inInstructions ??= listWrittenIds(app, { agent: name.agent, folder, project });
    return live.told.includes(toMemoryKey(id)) || inInstructions.includes(id);
  };
  const files = written.map((file) => resolve(asText(call.input.cwd) ?? folder, file));
  const { findFileNotes } = await import('./edit/file-notes.ts');
  const { lines, keys, memoryIds } = findFileNotes(app, {
    ...name,
    files,
    folder,
    project,
    told: live.told,
    isMemoryTold,
  });
  if (keys.length === 0) return undefined;
  if (!remember(app, listener, { ...live, told: [...live.told, ...keys, ...memoryIds.map(toMemoryKey)] }))
    return undefined;
  await recordUse(app, memoryIds);
  return lines.length > 0 ? wrapInTag(lines) : undefined;
}

async function answerFailure(app: App, call: HookCall, name: SessionName): Promise<string | undefined> {
  const failure = app.config['hooks.fix'] ? call.agent.readFailure?.(call.input) : undefined;
  const project = failure && findProject(app, findFolder(app, call, name));
  if (!project) return undefined;
  const { recallFix } = await import('./actions/recall-fix.ts');
  const fix = recallFix(app, failure, project);
  if (!fix) return undefined;
  const live = readLiveSession(app, name) ?? { nudgedAt: app.env.now(), told: [] };
  if (live.told.includes(fix.key)) return undefined;
  return remember(app, name, { ...live, told: [...live.told, fix.key] }) ? wrapInTag(fix.lines) : undefined;
}

/** Saves the state of a running session. Returns false if the store is locked or read-only. */
function remember(app: App, name: SessionName, live: LiveSession): boolean {
  try {
    if (name.session) saveLiveSession(app, name, live);
    return true;
  } catch (error) {
    const problem = explainStoreError(error, app.paths);
    if (!problem) throw error;
    writeLog(app, `hook: ${problem.message}`);
    return false;
  }
}
