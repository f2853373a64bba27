// Reads opencode's database, which holds all its sessions. It holds credentials too, in tables that are never read.
import { AmlError } from '../../base/errors.ts';
import { asEpoch, asObject, asText, type JsonObject, parseObject } from '../../base/json.ts';
import type { Db } from '../../store/db/db.ts';
import type { Cursor, SessionEvent, TranscriptEvent } from '../kit/reader.ts';
import { isStopped, type Thread, translateMessage } from './messages.ts';

interface MessageRow {
  row: number;
  id: string;
  session: string;
  time: number;
  data: string;
}

type State = {
  /** The last message that was read. */
  last?: Pick<MessageRow, 'row' | 'id' | 'time'>;
  /** The ids of the messages that were still being written. */
  open?: string[];
};

const MESSAGES = 'SELECT rowid AS row, id, session_id AS session, time_created AS time, data FROM message';
const ROWS_AT_ONCE = 100;
const MOST_OPEN_MESSAGES = 30;
/** A title is written some time after a session's first turn, and may be changed later. */
const RETITLED_SESSIONS = 20;
const DEEPEST_SUBAGENT = 10;

export function* readDatabase(db: Db, cursor: Cursor): Generator<TranscriptEvent> {
  if (!db.value("SELECT 1 FROM sqlite_schema WHERE name = 'part'")) {
    throw new AmlError('It is not a database of opencode 1.', 'Later formats are not read yet.');
  }
  const state: State = cursor.state ?? {};
  cursor.state = state;
  const isResumed = state.last !== undefined;
  const threads = new Map<string, Thread>();
  const findThread = (id: string): Thread => {
    const thread = threads.get(id) ?? readThread(db, id);
    threads.set(id, thread);
    return thread;
  };

  function* read(message: MessageRow): Generator<TranscriptEvent> {
    const thread = findThread(message.session);
    const data = parseObject(message.data) ?? {};
    const parts = readParts(db, message.id);
    yield thread.session;
    if (thread.title) yield { type: 'title', title: thread.title };
    const isPrompt = data.role === 'user' && !thread.subagent;
    if (isPrompt && isResumed) yield findUndone(db, message);
    const reaction = isPrompt ? findReaction(db, message) : undefined;
    yield* translateMessage(thread, asEpoch(message.time) ?? 0, data, parts, reaction);
    const isOpen = data.role === 'user' ? parts.length === 0 : !asObject(data.time).completed;
    const others = (state.open ?? []).filter((id) => id !== message.id);
    state.open = isOpen ? [...others, message.id].slice(-MOST_OPEN_MESSAGES) : others;
  }

  for (const id of state.open ?? []) {
    const message = db.get<MessageRow>(`${MESSAGES} WHERE id = ?`, id);
    if (message) yield* read(message);
  }
  for (let after = findStart(db, state); ; ) {
    const messages = db.all<MessageRow>(`${MESSAGES} WHERE rowid > ? ORDER BY rowid LIMIT ${ROWS_AT_ONCE}`, after);
    if (messages.length === 0) break;
    for (const message of messages) {
      yield* read(message);
      after = message.row;
      state.last = { row: message.row, id: message.id, time: message.time };
    }
  }
  const latest = `SELECT id FROM session WHERE parent_id IS NULL ORDER BY time_updated DESC LIMIT ${RETITLED_SESSIONS}`;
  for (const thread of isResumed ? db.column<string>(latest).map(findThread) : []) {
    if (thread.title) yield* [thread.session, { type: 'title', title: thread.title } as const];
  }
}

/** Undoing a turn deletes rows, whose numbers are then used again. The time has to say where to go on. */
function findStart(db: Db, { last }: State): number {
  if (!last) return 0;
  if (db.value('SELECT id FROM message WHERE rowid = ?', last.row) === last.id) return last.row;
  return db.value<number>('SELECT coalesce(max(rowid), 0) FROM message WHERE time_created < ?', last.time) ?? 0;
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

function readParts(db: Db, message: string): JsonObject[] {
  const parts = db.column<string>('SELECT data FROM part WHERE message_id = ? ORDER BY id', message);
  return parts.map((data) => parseObject(data) ?? {});
}

/** How a prompt met the agent's work, which the message before it shows. */
function findReaction(db: Db, { session, time }: MessageRow): ReturnType<typeof isStopped> | 'steering' {
  const sql = `${MESSAGES} WHERE session_id = ? AND time_created < ? ORDER BY time_created DESC LIMIT 1`;
  const before = db.get<MessageRow>(sql, session, time);
  const data = parseObject(before?.data ?? '');
  if (!before || data?.role !== 'assistant') return undefined;
  return Number(asObject(data.time).completed) > time ? 'steering' : isStopped(data, readParts(db, before.id));
}

/** What the store has from between a prompt and the last thing before it was undone, since opencode has deleted it. */
function findUndone(db: Db, { session, time }: MessageRow): TranscriptEvent {
  const sql = 'SELECT coalesce(max(time_updated), 0) FROM part WHERE session_id = ? AND time_created < ?';
  // The margin covers the milliseconds by which the parts of a message are set apart.
  return { type: 'rewind', prompts: [], since: (db.value<number>(sql, session, time) ?? 0) + 100, until: time };
}
