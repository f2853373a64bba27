// Reads opencode's database, which holds all its sessions. It holds credentials too, in tables that are never read.
import { AmlError } from '../../base/errors.ts';
import { asEpoch, asObject, asText, type JsonObject } from '../../base/json.ts';
import type { Db } from '../../store/db/db.ts';
import type { Cursor, SessionEvent, TranscriptEvent } from '../kit/reader.ts';
import { isStopped, type Thread, translateMessage } from './messages.ts';
import { LAYOUTS, type Layout, type MessageRow } from './tables.ts';

/** How far one table was read. */
type Progress = {
  /** The last message that was read. */
  last?: Pick<MessageRow, 'row' | 'id' | 'time'>;
  /** The ids of the messages that were still being written. */
  open?: string[];
};

const ROWS_AT_ONCE = 100;
const MOST_OPEN_MESSAGES = 30;
/** A title is written some time after a session's first turn, and may be changed later. */
const RETITLED_SESSIONS = 20;
const DEEPEST_SUBAGENT = 10;

const selectFrom = ({ table }: Layout): string =>
  `SELECT rowid AS row, session_id AS session, time_created AS time, * FROM ${table}`;

export function* readDatabase(db: Db, cursor: Cursor): Generator<TranscriptEvent> {
  const tables = db.column<string>("SELECT name FROM sqlite_schema WHERE type = 'table'");
  if (!tables.includes('part'))
    throw new AmlError('It is not a database of opencode 1.', 'Later formats are not read yet.');
  const isResumed = cursor.state !== undefined;
  const state = (cursor.state ?? {}) as Record<string, Progress>;
  cursor.state = state;
  const threads = new Map<string, Thread>();
  const findThread = (id: string): Thread => {
    const thread = threads.get(id) ?? readThread(db, id);
    threads.set(id, thread);
    return thread;
  };
  for (const layout of LAYOUTS.filter(({ table }) => tables.includes(table))) {
    const progress = state[layout.table] ?? {};
    state[layout.table] = progress;
    yield* readTable(db, layout, progress, findThread);
  }
  const latest = `SELECT id FROM session WHERE parent_id IS NULL ORDER BY time_updated DESC LIMIT ${RETITLED_SESSIONS}`;
  for (const thread of isResumed ? db.column<string>(latest).map(findThread) : []) {
    if (thread.title) yield* [thread.session, { type: 'title', title: thread.title } as const];
  }
}

function* readTable(
  db: Db,
  layout: Layout,
  progress: Progress,
  findThread: (id: string) => Thread,
): Generator<TranscriptEvent> {
  const isResumed = progress.last !== undefined;
  function* read(message: MessageRow): Generator<TranscriptEvent> {
    const loaded = layout.load(db, message);
    if (!loaded) return;
    const { data, parts } = loaded;
    const thread = findThread(message.session);
    yield thread.session;
    if (thread.title) yield { type: 'title', title: thread.title };
    const isPrompt = data.role === 'user' && !thread.subagent;
    if (isPrompt && isResumed) yield findUndone(db, layout, message);
    const reaction = isPrompt ? findReaction(db, layout, message) : undefined;
    yield* translateMessage(thread, asEpoch(message.time) ?? 0, data, parts, reaction);
    const isOpen = data.role === 'user' ? parts.length === 0 : !asObject(data.time).completed;
    const others = (progress.open ?? []).filter((id) => id !== message.id);
    progress.open = isOpen ? [...others, message.id].slice(-MOST_OPEN_MESSAGES) : others;
  }

  for (const id of progress.open ?? []) {
    const message = db.get<MessageRow>(`${selectFrom(layout)} WHERE id = ?`, id);
    if (message) yield* read(message);
  }
  for (let after = findStart(db, layout, progress); ; ) {
    const messages = db.all<MessageRow>(
      `${selectFrom(layout)} WHERE rowid > ? ORDER BY rowid LIMIT ${ROWS_AT_ONCE}`,
      after,
    );
    if (messages.length === 0) break;
    for (const message of messages) {
      yield* read(message);
      after = message.row;
      progress.last = { row: message.row, id: message.id, time: message.time };
    }
  }
}

/** Undoing a turn deletes rows, whose numbers are then used again. The time has to say where to go on. */
function findStart(db: Db, { table }: Layout, { last }: Progress): number {
  if (!last) return 0;
  if (db.value(`SELECT id FROM ${table} WHERE rowid = ?`, last.row) === last.id) return last.row;
  return db.value<number>(`SELECT coalesce(max(rowid), 0) FROM ${table} WHERE time_created < ?`, last.time) ?? 0;
}

/** A subagent has a session of its own, which is a thread of the one that started it. */
function readThread(db: Db, id: string): Thread {
  const select = (session: string): JsonObject => db.get('SELECT * FROM session WHERE id = ?', session) ?? {};
  const own = select(id);
  let [rootId, root] = [id, own];
  for (let depth = 0; asText(root.parent_id) && depth < DEEPEST_SUBAGENT; depth++) {
    rootId = String(root.parent_id);
    root = select(rootId);
  }
  const cwd = asText(root.directory) ?? asText(own.directory);
  // `opencode run` is told from the rule by which it forbids questions.
  const interactive = !/"question"[^{}]*"deny"/.test(asText(root.permission) ?? '');
  const session: SessionEvent = { type: 'session', id: rootId, cwd, interactive };
  const title = asText(root.title);
  return {
    session,
    subagent: rootId === id ? undefined : id,
    title: title?.startsWith('New session - ') ? undefined : title,
  };
}

/** How a prompt met the agent's work, which the message before it shows. */
function findReaction(
  db: Db,
  layout: Layout,
  { session, time }: MessageRow,
): ReturnType<typeof isStopped> | 'steering' {
  const sql = `${selectFrom(layout)} WHERE session_id = ? AND time_created < ? ORDER BY time_created DESC LIMIT 1`;
  const row = db.get<MessageRow>(sql, session, time);
  const before = row && layout.load(db, row);
  if (before?.data.role !== 'assistant') return undefined;
  return Number(asObject(before.data.time).completed) > time ? 'steering' : isStopped(before.data, before.parts);
}

/** What the store has from between a prompt and the last thing before it was undone, since opencode has deleted it. */
function findUndone(db: Db, { contentTable }: Layout, { session, time }: MessageRow): TranscriptEvent {
  const sql = `SELECT coalesce(max(time_updated), 0) FROM ${contentTable} WHERE session_id = ? AND time_created < ?`;
  // The margin covers the milliseconds by which the parts of a message are set apart.
  return { type: 'rewind', prompts: [], since: (db.value<number>(sql, session, time) ?? 0) + 100, until: time };
}
