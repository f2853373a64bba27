import type { SessionEvent } from '../agents/kit/reader.ts';
import type { App } from '../store/app.ts';
import { loadTombstones } from '../store/db/tombstones.ts';
import { toRequestTitle } from '../store/history/clean.ts';
import { TITLE_RANK } from '../store/history/history.ts';
import { resetRequestTitle, setTitle } from '../store/history/titles.ts';
import { moveSessions } from '../store/relink/arrangement.ts';
import { writeIndex } from '../store/text-index/write-index.ts';
import { isObserverFolder, setAutomated } from './automated-sessions.ts';
import { chooseSessionId } from './repeated-ids.ts';
import type { NewAction, NewMessage, SessionBatch } from './session-batch.ts';
import {
  addAction,
  addMessage,
  applyAnswer,
  applyRewind,
  completeAction,
  retract,
  settleEarlierReplies,
  type Target,
  type Transaction,
} from './write-entries.ts';

/** Adds what the store does not have yet of the batches. Writing the same ones again changes nothing. */
export function writeSessions(shared: Omit<Transaction, 'tombstones' | 'index'>, batches: SessionBatch[]): void {
  const { db } = shared.app;
  db.write(() => {
    const index: Transaction['index'] = { message: new Map(), action: new Map() };
    const transaction = { ...shared, tombstones: loadTombstones(db), index };
    for (const batch of batches) writeSession(transaction, batch);
    writeIndex(db, 'message', index.message);
    writeIndex(db, 'action', index.action);
  });
}

function writeSession(transaction: Transaction, batch: SessionBatch): void {
  const { app, agent, tombstones, report } = transaction;
  batch.session = { ...batch.session, id: chooseSessionId(transaction, batch) };
  if (tombstones.purgedAt('session', batch.session.id) !== undefined) return;
  if (batch.session.hasMoved) followMove(transaction, batch.session);
  const stored = app.db.get<{ id: number; project: number | null; uid: string | null; isAutomated: number }>(
    `SELECT sessions.id, project_id AS project, uid, is_automated AS isAutomated
     FROM sessions LEFT JOIN projects ON projects.id = project_id WHERE external_id = ? AND agent = ?`,
    batch.session.id,
    agent,
  );
  if (!stored && batch.messages.length + batch.actions.size === 0) return;
  const project = stored ? { id: stored.project, uid: stored.uid } : transaction.projectOf(batch.session);
  const isAutomated = batch.session.automated === true || isObserverFolder(batch.session.cwd);
  if (stored && isAutomated && !stored.isAutomated) setAutomated(app, stored.id, true);
  const target: Target = {
    id: stored?.id,
    project: project?.id ?? null,
    forkedFrom: null,
    isAutomated,
    isAmended: false,
  };
  if (stored) settleEarlierReplies(transaction, batch, stored.id);
  // A purge that is dated in the future was made under a wrong clock, and must not bar what is being written now.
  const purges = [project?.uid, batch.session.cwd, batch.session.id].map(
    (name) => (name && tombstones.purgedAt('project', name)) || -1,
  );
  const floor = Math.max(tombstones.historyFloor, ...purges.filter((time) => time <= app.env.now()));
  const isWanted = (kind: 'message' | 'action', { id, time }: NewMessage | NewAction): boolean =>
    time >= floor && tombstones.purgedAt(kind, id) === undefined;

  const isPurged = (id: string | undefined): boolean =>
    id !== undefined && (tombstones.purgedAt('action', id) ?? tombstones.purgedAt('message', id)) !== undefined;

  const retracted = batch.retracted.reduce((count, id) => count + retract(transaction, target, id), 0);
  const messages = batch.messages.filter(
    (one) => isWanted('message', one) && !isPurged(one.action) && addMessage(transaction, batch, target, one),
  );
  const actions = [...batch.actions.values()].filter(
    (one) => isWanted('action', one) && !isPurged(one.within) && addAction(transaction, batch, target, one),
  );
  if (target.id === undefined) return;
  for (const answer of batch.answers) applyAnswer(transaction, target, answer);
  for (const rewind of batch.rewinds) applyRewind(transaction, target, rewind);
  for (const { id, output, failed } of batch.lateResults) completeAction(transaction, target, id, output, failed);

  const todos = batch.todos?.filter(({ content }) => tombstones.purgedAt('content', content) === undefined);
  const times = [...messages, ...actions].map(({ time }) => time);
  app.db.run(
    `UPDATE sessions SET started_at = min(started_at, coalesce(:first, started_at)), ended_at = max(ended_at, :last),
       message_count = message_count + :added, revision = revision + :changed, branch = coalesce(:branch, branch),
       interactive = coalesce(:interactive, interactive), todos = coalesce(:todos, todos),
       forked_from = coalesce(forked_from, :forkedFrom) WHERE id = :id`,
    {
      id: target.id,
      first: times.length > 0 ? times.reduce((a, b) => Math.min(a, b)) : null,
      last: times.reduce((a, b) => Math.max(a, b), 0),
      added: messages.length - retracted,
      changed: Number(times.length + retracted + batch.lateResults.length > 0 || target.isAmended),
      branch: batch.session.branch ?? null,
      interactive: batch.session.interactive === undefined ? null : Number(batch.session.interactive),
      todos: todos ? JSON.stringify(todos) : null,
      forkedFrom: target.forkedFrom,
    },
  );
  const request = messages.find(({ role, origin }) => role === 'user' && (origin !== 'machine' || isAutomated));
  if (batch.title) setTitle(app, target.id, batch.title.text, batch.title.rank);
  else if (request) setTitle(app, target.id, toRequestTitle(request.text), TITLE_RANK.firstRequest);
  if (batch.rewinds.length > 0) resetRequestTitle(app, target.id);
  batch.rowId = target.id;
  report.messages += messages.length;
  report.actions += actions.length;
  if (batch.session.isCopy && (retracted > 0 || target.isAmended)) batch.rowId = settleCopy(app, target.id);
}

/** Gives an imported session the times and title of what is left of it, or removes it. Returns its row if it stays. */
function settleCopy(app: App, session: number): number | undefined {
  const span = app.db.get<{ first: number | null; last: number | null }>(
    `SELECT min(time) AS first, max(time) AS last FROM (
       SELECT time FROM messages WHERE session_id = :session UNION ALL SELECT time FROM actions WHERE session_id = :session)`,
    { session },
  );
  if (span?.first === null) {
    app.db.run('UPDATE transcripts SET session_id = NULL WHERE session_id = ?', session);
    app.db.run('DELETE FROM sessions WHERE id = ?', session);
    return undefined;
  }
  // A summary would tell of the turns that are gone.
  app.db.run('UPDATE sessions SET started_at = :first, ended_at = :last, summary = NULL WHERE id = :session', {
    ...span,
    session,
  });
  resetRequestTitle(app, session);
  return session;
}

function followMove({ app, agent, projectOf }: Transaction, session: SessionEvent): void {
  const sql =
    'UPDATE sessions SET cwd = :cwd WHERE external_id = :id AND agent = :agent AND cwd IS NOT :cwd RETURNING id';
  const moved = app.db.column<number>(sql, { cwd: session.cwd, id: session.id, agent });
  const project = moved.length > 0 && projectOf(session);
  if (project) moveSessions(app, moved, project);
}
