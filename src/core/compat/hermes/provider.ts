// aml's side of the Hermes memory provider. Hermes's own files are the truth, and a call mostly says when to read them.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { keepSpoken } from '../../agents/hermes/content.ts';
import { HERMES, hermesHome, STATE_FILE } from '../../agents/hermes/files.ts';
import { hasSession } from '../../agents/hermes/state.ts';
import type { TranscriptEvent } from '../../agents/kit/reader.ts';
import { buildContext } from '../../assist/context/context.ts';
import { recallForPrompt } from '../../assist/recall/recall.ts';
import { readText } from '../../base/files/read-text.ts';
import { createUid } from '../../base/hash.ts';
import { redact } from '../../base/text/redact.ts';
import { freshen } from '../../ingest/freshen.ts';
import { recordHistory } from '../../ingest/history-writer.ts';
import { ingest } from '../../ingest/ingest.ts';
import type { App } from '../../store/app.ts';
import { readForeignDb } from '../../store/db/foreign-db.ts';
import { closeSession, toMemoryKey } from '../../store/history/live-sessions.ts';
import { inRun } from '../../store/memories/journal.ts';
import { PROFILE_CATEGORY } from '../../store/memories/memory.ts';
import { selectMemories } from '../../store/memories/read.ts';
import { storeMemory } from '../../store/memories/store.ts';
import { recordUse } from '../../store/memories/usage.ts';
import { findProject } from '../../store/projects/identify.ts';
import { dropSilenced } from '../../store/told/silence.ts';
import { recordTold, type ToldEvent } from '../../store/told/told.ts';
import { learnNow } from '../../upkeep/consolidate/learn-now.ts';

/**
 * How long one call may read sessions.
 * A long first reading goes on at the next turn, so that no prefetch has to wait for it.
 */
const READING_MS = 1000;
/** The tag of memories that mirror Hermes's own. Agent Memory Lite uses the same tag. */
const MIRROR_TAG = 'hermes-sync';

/** A text for the model, and keys that keep later recalls from repeating it. */
export interface Told {
  text: string;
  keys: string[];
}

export interface Turn {
  session: string;
  user: string;
  assistant: string;
  cwd?: string;
}

export interface BuiltInWrite {
  action: 'add' | 'replace' | 'remove';
  /** `memory` or `user`. */
  target: string;
  content: string;
  /** A part of the entry that was replaced or removed. */
  oldText?: string;
}

export async function startSession(app: App, session: string): Promise<Told> {
  const { isBehind } = await freshen(app, app.env.cwd);
  await learnNow(app);
  const { text, items } = buildContext(app, { agent: HERMES, session, isBehind });
  return {
    text: await tell(app, session, 'start', text),
    keys: items.flatMap(({ id }) => (id === undefined ? [] : toMemoryKey(id))),
  };
}

export async function recallForTurn(
  app: App,
  request: { session: string; prompt: string; told: string[] },
): Promise<Told> {
  const { text, keys, memoryIds } = await recallForPrompt(app, request);
  await recordUse(app, memoryIds);
  return { text: await tell(app, request.session, 'prompt', text), keys };
}

async function tell(app: App, session: string, event: ToldEvent, whole: string): Promise<string> {
  const text = dropSilenced(app.db, whole);
  await app.db.withoutWaiting(() =>
    recordTold(app, { agent: HERMES, session, project: findProject(app), event, text }),
  );
  return text;
}

/** Records a finished turn. Hermes saves a turn before it reports it, but some ways of running it keep no state.db. */
export async function syncTurn(app: App, turn: Turn): Promise<void> {
  const state = join(hermesHome(app.env), STATE_FILE);
  const [isSaved] = existsSync(state) ? readForeignDb(state, (db) => [hasSession(db, turn.session)]) : [];
  if (isSaved) return readHermes(app);
  const time = app.env.now();
  const messages = (['user', 'assistant'] as const).map(
    (role): TranscriptEvent => ({ type: 'message', id: createUid(), time, role, text: keepSpoken(role, turn[role]) }),
  );
  recordHistory(app, HERMES, [{ type: 'session', id: turn.session, cwd: turn.cwd }, ...messages]);
}

/**
 * Mirrors a write to Hermes's built-in memory.
 * An entry that the file does not show is stored from the call, and a later call can still replace or remove it.
 */
export async function mirrorWrite(app: App, { action, target, content, oldText }: BuiltInWrite): Promise<void> {
  const file = join(hermesHome(app.env), 'memories', target === 'user' ? 'USER.md' : 'MEMORY.md');
  const exists = existsSync(file);
  if (exists) await ingest(app, { paths: [file], agent: HERMES });
  const isShown = action === 'remove' || (exists && readText(file).includes(content.trim()));
  const source = { kind: 'agent' as const, agent: HERMES, key: `${MIRROR_TAG}:${target}` };
  const part = action === 'add' ? '' : redact(oldText ?? (action === 'remove' ? content : '')).trim();
  inRun(app, 'ingest', (run) => {
    const clause = "source_key = ? AND +state = 'active' AND instr(content, ?)";
    const [old] = part ? selectMemories(app.db, clause, source.key, part) : [];
    if (old) run.change(old, { state: 'archived' }, 'archive', 'Hermes took it out of its own memory');
    const category = target === 'user' ? PROFILE_CATEGORY : undefined;
    if (!isShown) storeMemory(run, { content, category, tags: [MIRROR_TAG], project: null, source });
  });
}

export async function endSession(app: App, session: string): Promise<void> {
  await readHermes(app);
  closeSession(app, { agent: HERMES, session });
  (await import('../../upkeep/consolidate/learn-session.ts')).learnFromSession(app, HERMES, session);
}

async function readHermes(app: App): Promise<void> {
  await ingest(app, { agent: HERMES, deadline: app.env.now() + READING_MS });
}
