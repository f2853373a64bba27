import type { App } from '../app.ts';
import { type Db, IN_LIST } from '../db/db.ts';
import { readValue, writeValue } from '../db/key-values.ts';
import { addTombstone, HISTORY_FLOOR_KEY, loadTombstones, type TombstoneKind } from '../db/tombstones.ts';
import { toRequestTitle } from '../history/clean.ts';
import { IS_REQUEST, TITLE_RANK, type Todo } from '../history/history.ts';
import { removeFromIndex } from '../text-index/write-index.ts';
import { barEvidence } from './barred-evidence.ts';
import { eraseDerivedRows, eraseNames, eraseProjects } from './names.ts';
import { holdsAny, lookFor } from './needles.ts';
import { listVersions, type PurgeTarget, type Selection } from './select.ts';
import { eraseTold } from './told.ts';

/** Deletes the selected rows and all that refers to them, and leaves tombstones. Call it in a write transaction. */
export function eraseSelection(app: App, target: PurgeTarget, selection: Selection): void {
  lookFor(app.db, selection.needles);
  leaveTombstones(app, target, selection);
  eraseTold(app.db, target, selection);
  // A rule that goes only because one of its sessions does may be learnt again from the others.
  const cited = 'session' in target ? [] : barEvidence(app.db, selection.memories);
  eraseMemories(app.db, selection);
  // Trimming old history leaves what was learnt from it as it is.
  if (!('before' in target)) dropCitations(app.db, selection.messages);
  eraseHistory(app, selection, cited);
  eraseDerivedRows(app.db, selection.needles);
  if ('matching' in target) eraseNames(app.db, selection.needles);
  eraseProjects(app.db, selection.projects ?? [], selection.sessions);
}

function leaveTombstones({ db, env }: App, target: PurgeTarget, selection: Selection): void {
  const bar = (kind: TombstoneKind, values: string[]): void => {
    for (const value of values) addTombstone(db, kind, value, env.now());
  };
  if ('before' in target) {
    writeValue(db, HISTORY_FLOOR_KEY, Math.max(target.before, readValue<number>(db, HISTORY_FLOOR_KEY) ?? 0));
    return;
  }
  const earlier = db.column<string>(
    `SELECT text FROM (SELECT id, before ->> '$.content' AS text FROM changes UNION SELECT id, after ->> '$.content' FROM changes)
     WHERE id ${IN_LIST} AND holds(text)`,
    JSON.stringify(selection.changes),
  );
  bar('memory', selection.memories);
  bar('content', [...listVersions(db, selection.memories), ...earlier]);
  if ('project' in target) {
    bar('project', [target.project]);
    barFolders(db, selection.sessions, env.now());
    // Aider's history moves with its folder, and is then known only by its ids.
    bar(
      'project',
      db.column(`SELECT external_id FROM sessions WHERE id ${IN_LIST}`, JSON.stringify(selection.sessions)),
    );
    // The tombstones above bar history up to now, and a wrong clock may have dated some of it later.
    for (const kind of ['message', 'action'] as const) {
      const sql = `SELECT external_id FROM ${kind}s WHERE id ${IN_LIST} AND time >= ?`;
      bar(kind, db.column(sql, JSON.stringify(selection[`${kind}s`]), env.now()));
    }
    return;
  }
  // A purged session's entries get tombstones too, since a fork of the session has copies of them.
  for (const kind of ['session', 'message', 'action'] as const) {
    bar(kind, db.column(`SELECT external_id FROM ${kind}s WHERE id ${IN_LIST}`, JSON.stringify(selection[`${kind}s`])));
  }
}

/**
 * Bars what these sessions' folders had until their last entry. It holds where the project's own tombstone does not:
 * when the folder is next taken for another project, or when the clock was ahead.
 */
function barFolders(db: Db, sessions: number[], now: number): void {
  const earlier = loadTombstones(db);
  const sql = `SELECT cwd, max(ended_at) AS last FROM sessions WHERE id ${IN_LIST} AND cwd IS NOT NULL GROUP BY cwd`;
  for (const { cwd, last } of db.all<{ cwd: string; last: number }>(sql, JSON.stringify(sessions))) {
    addTombstone(db, 'project', cwd, Math.max(Math.min(last + 1, now), earlier.purgedAt('project', cwd) ?? 0));
  }
}

function eraseMemories(db: Db, { memories, changes }: Selection): void {
  const uids = JSON.stringify(memories);
  const undoneIds = db.column<number>(
    `SELECT coalesce(after, before) ->> '$.id' FROM changes WHERE memory_uid ${IN_LIST}`,
    uids,
  );
  const ids = db.column<number>(`DELETE FROM memories WHERE uid ${IN_LIST} RETURNING id`, uids);
  const everyId = JSON.stringify([...new Set([...ids, ...undoneIds])]);
  removeFromIndex(db, 'memory', ids);
  db.run(`UPDATE memories SET superseded_by = NULL WHERE superseded_by ${IN_LIST}`, everyId);
  db.run(`DELETE FROM changes WHERE memory_uid ${IN_LIST} OR id ${IN_LIST}`, uids, JSON.stringify(changes));
  db.run('UPDATE changes SET reason = NULL WHERE holds(reason)');
  db.run(
    `DELETE FROM proposals WHERE after_ids ->> 0 ${IN_LIST}
       OR EXISTS (SELECT 1 FROM json_each(before_ids) AS one WHERE one.value ${IN_LIST})`,
    everyId,
    everyId,
  );
  db.run("UPDATE proposals SET reason = '' WHERE holds(reason)");
}

function dropCitations(db: Db, messages: number[]): void {
  db.run(
    `WITH purged AS MATERIALIZED (SELECT sessions.external_id, messages.external_id FROM messages
       JOIN sessions ON sessions.id = session_id WHERE messages.id ${IN_LIST})
     UPDATE memories SET evidence = (SELECT json_group_array(json(value)) FROM json_each(evidence)
       WHERE (value ->> 'session', value ->> 'message') NOT IN purged) WHERE evidence <> '[]'`,
    JSON.stringify(messages),
  );
}

function eraseHistory(app: App, selection: Selection, cited: number[]): void {
  const { db } = app;
  const touched = new Set([
    ...selection.sessions,
    ...cited,
    ...db.column<number>('SELECT session_id FROM writer_notes WHERE holds(content) OR holds(quote)'),
    ...db.column<number>('SELECT session_id FROM writer_readings WHERE holds(title) OR holds(summary)'),
    ...db.column<number>('SELECT session_id FROM findings WHERE holds(content)'),
    ...db.column<number>(
      `SELECT id FROM sessions WHERE holds(title) OR holds(summary) OR holds(branch)
         OR EXISTS (SELECT 1 FROM json_each(todos) WHERE holds(value ->> 'content'))`,
    ),
  ]);
  for (const kind of ['message', 'action'] as const) {
    const ids = selection[`${kind}s`];
    const sql = `DELETE FROM ${kind}s WHERE id ${IN_LIST} RETURNING session_id`;
    for (const session of db.column<number>(sql, JSON.stringify(ids))) touched.add(session);
    removeFromIndex(db, kind, ids);
  }
  for (const session of touched) repairSession(app, session, selection.needles);
}

/** Drops what was derived from a session that lost something; the next consolidation derives it again. */
function repairSession(app: App, id: number, needles: string[]): void {
  const { db, env } = app;
  const left = db.get<{ entries: number; first: number; last: number }>(
    `SELECT count(*) AS entries, min(time) AS first, max(time) AS last
     FROM (SELECT time FROM messages WHERE session_id = :id UNION ALL SELECT time FROM actions WHERE session_id = :id)`,
    { id },
  );
  const todos: Todo[] = JSON.parse(db.value<string>('SELECT todos FROM sessions WHERE id = ?', id) ?? '[]');
  const dropped = todos.filter(({ content }) => holdsAny(content, needles));
  blankCursors(app, id, (text, key) => (key === 'content' && !left?.entries) || holdsAny(text, needles));
  db.run('DELETE FROM findings WHERE session_id = ?', id);
  db.run('DELETE FROM digests WHERE session_id = ?', id);
  // The writer's words may retell what was purged. It keeps its place, so that it does not write them again.
  db.run('UPDATE writer_readings SET title = NULL, summary = NULL WHERE session_id = ?', id);
  db.run(
    `DELETE FROM writer_notes WHERE session_id = :id OR EXISTS (SELECT 1 FROM json_each(evidence)
       WHERE value ->> 'session' = (SELECT external_id FROM sessions WHERE id = :id))`,
    { id },
  );
  if (!left?.entries) {
    db.run('DELETE FROM sessions WHERE id = ?', id);
    return;
  }
  for (const { content } of dropped) addTombstone(db, 'content', content, env.now());
  db.run(
    `UPDATE sessions SET summary = NULL, todos = :todos, branch = iif(holds(branch), NULL, branch), started_at = :first,
       ended_at = :last, revision = revision + 1, message_count = (SELECT count(*) FROM messages WHERE session_id = :id)
     WHERE id = :id`,
    { id, first: left.first, last: left.last, todos: JSON.stringify(todos.filter((todo) => !dropped.includes(todo))) },
  );
  // A title made from the first request may hold just the start of the text, which no search would find.
  const request = db.value<string>(
    `SELECT text FROM messages WHERE session_id = ? AND ${IS_REQUEST} ORDER BY time, id`,
    id,
  );
  db.run(
    `UPDATE sessions SET title = :title, title_rank = iif(title_rank > :derived, :purged, :firstRequest)
     WHERE id = :id AND (holds(title) OR title_rank NOT IN (:agent, :user))`,
    { ...TITLE_RANK, id, title: request ? toRequestTitle(request) : null },
  );
}

/**
 * Clears purged text, such as a task list, from readers' saved state.
 * The tombstones keep it out when the file is read again.
 */
function blankCursors({ db, env }: App, session: number, isPurged: (text: string, key: string) => boolean): void {
  const sql = 'SELECT folder_id AS folder, name, cursor FROM transcripts WHERE session_id = ?';
  for (const row of db.all<{ folder: number; name: string; cursor: string }>(sql, session)) {
    const cursor = JSON.stringify(JSON.parse(row.cursor), (key, value) => {
      if (typeof value !== 'string' || key === 'id' || key === 'type' || !isPurged(value, key)) return value;
      if (value) addTombstone(db, 'content', value, env.now());
      return '';
    });
    db.run('UPDATE transcripts SET cursor = :cursor WHERE folder_id = :folder AND name = :name', { ...row, cursor });
  }
}
