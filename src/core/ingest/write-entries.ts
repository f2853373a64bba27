// Writes single messages and actions, with their entries for the text index.

import type { IngestReport, SessionEvent } from '../agents/kit/reader.ts';
import { hashQuickly } from '../base/hash.ts';
import type { App } from '../store/app.ts';
import { IN_LIST } from '../store/db/db.ts';
import type { Tombstones } from '../store/db/tombstones.ts';
import { cleanOutput } from '../store/history/clean.ts';
import type { ActionKind } from '../store/history/history.ts';
import type { Project } from '../store/projects/projects.ts';
import { VOICE, type Voice } from '../store/text-index/facts.ts';
import { type AnalysedText, analyseText } from '../store/text-index/terms.ts';
import type { IndexEntry } from '../store/text-index/write-index.ts';
import type { NewAction, NewMessage, SessionBatch } from './session-batch.ts';

/** An id of this length, with the same time, is the same message even where its text is now cleaned differently. */
const UUID_LENGTH = 36;
/** A shorter id of a call, such as `call_0`, is used again by other sessions. */
const UNIQUE_CALL_ID_LENGTH = 24;

/** What the sessions written in one transaction share. */
export interface Transaction {
  app: App;
  agent: string;
  report: IngestReport;
  tombstones: Tombstones;
  projectOf(session: SessionEvent): Project | null;
  /** Entries for the text index, which is written once at the end. */
  index: Record<'message' | 'action', Map<number, IndexEntry | null>>;
}

export interface Target {
  /** Undefined until the session has something that is not a copy. */
  id: number | undefined;
  project: number | null;
  forkedFrom: number | null;
  isAutomated: boolean;
  /** Whether a row that was there already has changed. */
  isAmended: boolean;
}

function ensureSession(
  { app, agent, report }: Transaction,
  { session }: SessionBatch,
  target: Target,
  time: number,
): number {
  if (target.id === undefined) {
    const sql =
      'INSERT INTO sessions (agent, external_id, project_id, cwd, started_at, ended_at, is_automated) VALUES (?, ?, ?, ?, ?, ?, ?)';
    target.id = app.db.insert(
      sql,
      agent,
      session.id,
      target.project,
      session.cwd ?? null,
      time,
      time,
      Number(target.isAutomated),
    );
    report.sessions++;
  }
  return target.id;
}

/** Returns whether the message was new. */
export function addMessage(
  transaction: Transaction,
  batch: SessionBatch,
  target: Target,
  message: NewMessage,
): boolean {
  const { db } = transaction.app;
  const { id, time, role, subagent, text, reaction, phase } = message;
  const origin = target.isAutomated && role === 'user' ? 'machine' : message.origin;
  const idHash = hashQuickly(id);
  // A fork copies earlier records, ids included, into a session of its own.
  const stored = db.get<{ rowId: number; session: number; time: number; origin: string | null; phase: string | null }>(
    `SELECT id AS rowId, session_id AS session, time, origin, phase FROM messages
     WHERE project_id IS ? AND id_hash = ? AND external_id = ? AND (+session_id = ? OR text = ? OR time = ?)`,
    ...[target.project, idHash, id, target.id ?? null, text, id.length >= UUID_LENGTH ? time : null],
  );
  const index = (rowId: number): void => {
    const analysed = message.analysed ?? analyseText(text, transaction.app.segmenter);
    transaction.index.message.set(rowId, toIndexEntry(analysed, target, time, toVoice(message, target)));
  };
  if (!stored) {
    const sql = `INSERT INTO messages (session_id, project_id, id_hash, external_id, time, role, subagent, text, origin,
                   reaction, phase, is_rewound) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`;
    const place = [ensureSession(transaction, batch, target, time), target.project, idHash, id, time];
    index(db.insert(sql, ...place, role, subagent, text, origin, reaction, phase, Number(message.rewound)));
    return true;
  }
  if (stored.session !== target.id) {
    target.forkedFrom = stored.session;
  } else if ((origin !== null && stored.origin === null) || (batch.session.isCopy && time !== stored.time)) {
    // A plan was approved, or the row is from format 1, whose text may hold what is now known to be a machine's.
    const sql =
      'UPDATE messages SET time = ?, text = ?, origin = ?, reaction = ?, phase = coalesce(phase, ?) WHERE id = ?';
    db.run(sql, time, text, origin, reaction, phase, stored.rowId);
    index(stored.rowId);
    target.isAmended = true;
  } else if (phase !== null && stored.phase === null) {
    db.run('UPDATE messages SET phase = ? WHERE id = ?', phase, stored.rowId);
  }
  return false;
}

function toVoice({ role, subagent, origin }: NewMessage, { isAutomated }: Target): Voice {
  if (isAutomated || origin === 'machine') return VOICE.machine;
  return subagent ? VOICE.subagent : VOICE[origin === 'plan' ? 'assistant' : role];
}

/** Gives the last replies of earlier batches the phase that only this batch could tell. */
export function settleEarlierReplies({ app }: Transaction, batch: SessionBatch, session: number): void {
  for (const [subagent, { phase, time }] of batch.earlierPhases) {
    app.db.run(
      `UPDATE messages SET phase = :phase WHERE phase IS NULL AND role = 'assistant' AND time <= :time
         AND id = (SELECT max(id) FROM messages WHERE session_id = :session AND subagent IS :subagent)`,
      { phase, time, session, subagent },
    );
  }
}

export function applyAnswer({ app }: Transaction, target: Target, { id, time }: SessionBatch['answers'][number]): void {
  const changed = app.db.column(
    `UPDATE messages SET time = :time, phase = 'final'
     WHERE project_id IS :project AND id_hash = :idHash AND external_id = :id AND +session_id = :session AND time < :time
     RETURNING id`,
    { time, project: target.project, idHash: hashQuickly(id), id, session: target.id },
  );
  if (changed.length > 0) target.isAmended = true;
}

export function applyRewind(
  { app }: Transaction,
  target: Target,
  { prompts, since, until }: SessionBatch['rewinds'][number],
): void {
  const changed = app.db.column(
    `UPDATE messages SET is_rewound = 1
     WHERE session_id = ? AND NOT is_rewound AND (external_id ${IN_LIST} OR (time > ? AND time < ?)) RETURNING id`,
    ...[target.id, JSON.stringify(prompts), since, until],
  );
  if (changed.length > 0) target.isAmended = true;
}

export function addAction(transaction: Transaction, batch: SessionBatch, target: Target, action: NewAction): boolean {
  const { app } = transaction;
  const { id, time, kind, tool, subagent, output, failed } = action;
  const idHash = hashQuickly(id);
  // The stored target may have been redacted by other rules, so the same call at the same time counts too.
  const isKnown = app.db.value(
    `SELECT 1 FROM actions WHERE project_id IS :project AND id_hash = :idHash AND external_id = :id
       AND iif(target = :target, +session_id = :session OR time = :time,
         time = :time AND tool = :tool AND (+session_id = :session OR length(:id) >= ${UNIQUE_CALL_ID_LENGTH}))`,
    { project: target.project, idHash, id, target: action.target, session: target.id ?? null, time, tool },
  );
  if (isKnown) {
    if (failed !== null) completeAction(transaction, target, id, output, failed);
    return false;
  }
  const session = ensureSession(transaction, batch, target, time);
  const rowId = app.db.insert(
    `INSERT INTO actions (session_id, project_id, id_hash, external_id, time, kind, tool, subagent, failed, target, output)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
    ...[session, target.project, idHash, id, time, kind, tool, subagent, failed === null ? null : Number(failed)],
    ...[action.target, output],
  );
  const analysed = action.analysed ?? analyseText(`${action.target} ${output}`, app.segmenter);
  transaction.index.action.set(rowId, toIndexEntry(analysed, target, time, VOICE.action));
  return true;
}

export function completeAction(
  { app, index }: Transaction,
  target: Target,
  id: string,
  rawOutput: string,
  failed: boolean,
): void {
  const action = app.db.get<{ rowId: number; kind: ActionKind; target: string; time: number }>(
    `SELECT id AS rowId, kind, target, time FROM actions
     WHERE project_id IS ? AND id_hash = ? AND external_id = ? AND +session_id = ? AND failed IS NULL`,
    target.project,
    hashQuickly(id),
    id,
    target.id ?? null,
  );
  if (!action) return;
  const output = cleanOutput(action, rawOutput, failed);
  app.db.run('UPDATE actions SET output = ?, failed = ? WHERE id = ?', output, Number(failed), action.rowId);
  const { time } = action;
  const analysed = analyseText(`${action.target} ${output}`, app.segmenter);
  index.action.set(action.rowId, toIndexEntry(analysed, target, time, VOICE.action));
}

/** Returns how many messages it removed. */
export function retract({ app, index }: Transaction, target: Target, id: string): number {
  const remove = (kind: 'message' | 'action'): number => {
    const sql = `DELETE FROM ${kind}s WHERE project_id IS ? AND id_hash = ? AND external_id = ? AND +session_id = ? RETURNING id`;
    const rowIds = app.db.column<number>(sql, target.project, hashQuickly(id), id, target.id ?? null);
    for (const rowId of rowIds) index[kind].set(rowId, null);
    return rowIds.length;
  };
  remove('action');
  return remove('message');
}

function toIndexEntry(
  { tokens, length }: AnalysedText,
  { id, project }: Target,
  time: number,
  voice: Voice,
): IndexEntry {
  return { tokens, length, session: id ?? 0, project: project ?? 0, time, voice };
}
