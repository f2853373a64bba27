// opencode keeps messages in two layouts, side by side in one database. The newer is read as if it were the older.
import { asObject, asObjects, type JsonObject, parseObject } from '../../base/json.ts';
import type { Db } from '../../store/db/db.ts';
import { joinParts } from '../kit/calls.ts';

export interface MessageRow {
  row: number;
  id: string;
  session: string;
  time: number;
  type?: string;
  data: string;
}

export interface Message {
  data: JsonObject;
  parts: JsonObject[];
}

export interface Layout {
  table: string;
  /** The table whose rows' times tell when a session was last written to. */
  contentTable: string;
  /** Undefined for a row that holds nothing to read. */
  load(db: Db, row: MessageRow): Message | undefined;
}

export const LAYOUTS: Layout[] = [
  { table: 'message', contentTable: 'part', load: loadWithParts },
  { table: 'session_message', contentTable: 'session_message', load: loadWhole },
];

function loadWithParts(db: Db, { id, data }: MessageRow): Message {
  const parts = db.column<string>('SELECT data FROM part WHERE message_id = ? ORDER BY id', id);
  return { data: parseObject(data) ?? {}, parts: parts.map((part) => parseObject(part) ?? {}) };
}

/** Sessions of the version 2 API have each message in one row. */
function loadWhole(db: Db, { session, type, data: json }: MessageRow): Message | undefined {
  // A session that is in both layouts is read once.
  if (db.value('SELECT 1 FROM message WHERE session_id = ?', session)) return undefined;
  const { text, summary, content, time, finish } = parseObject(json) ?? {};
  if (type === 'user') return { data: { role: 'user' }, parts: [{ type: 'text', text }] };
  if (type === 'compaction') {
    const data = { role: 'assistant', summary: true, time: { completed: asObject(time).created } };
    return { data, parts: [{ type: 'text', text: summary }] };
  }
  if (type !== 'assistant') return undefined;
  const parts = asObjects(content).map((part) => (part.type === 'tool' ? toToolPart(part) : part));
  // A stopped step counts as completed only once the next has begun.
  const stopped = parts.map(({ state }) => asObject(state)).find(({ error }) => error === 'Tool execution interrupted');
  const ending = stopped && { time: { completed: asObject(stopped.time).end }, error: { name: 'MessageAbortedError' } };
  return { data: { role: 'assistant', time, finish, ...ending }, parts };
}

function toToolPart({ name, state, time }: JsonObject): JsonObject {
  const { status, input, content, structured, error } = asObject(state);
  const { created, completed } = asObject(time);
  const result = { output: joinParts(content), error: asObject(error).message, metadata: structured };
  return { type: 'tool', tool: name, state: { status, input, ...result, time: { start: created, end: completed } } };
}
