import type { Origin } from '../../base/text/machine-text.ts';
import type { Db } from '../../store/db/db.ts';
import type { Reaction, StoredSession } from '../../store/history/history.ts';
import { isOutsideProject, toProjectPath } from '../../store/history/paths.ts';
import { strikeRetiredWords } from '../../store/memories/corrected.ts';
import { takeGist } from './gist.ts';
import { measureWidth } from './prose.ts';

export interface Prompt {
  text: string;
  origin: Origin | null;
  reaction: Reaction | null;
}

/** One turn of the agent: the prompts that led to it, the files that it edited, and the reply that ended it. */
export interface Exchange {
  prompts: Prompt[];
  /** A path for each edit inside the project. */
  edits: string[];
  /** Empty where the record ends first. */
  reply: string;
  /** A plan that the person approved on the way. */
  plan?: string;
  endedAt: number;
}

export interface Reading {
  since?: number;
  until?: number;
  /** Instructions that the person has taken back. */
  retiredWords?: string[];
}

/** Of a longer session, so many messages are read from each end. */
const MESSAGES_AT_EACH_END = 150;
const EDITS_READ = 2000;
const SIGN_OFF_WIDTH = 60;
const GIST_WIDTH = 200;

export function readExchanges(db: Db, session: StoredSession, reading: Reading = {}): Exchange[] {
  const { since = 0, until = Number.MAX_SAFE_INTEGER, retiredWords = [] } = reading;
  const ids = db.column<number>(
    `SELECT id FROM messages WHERE session_id = :session AND time BETWEEN :since AND :until
       AND subagent IS NULL AND NOT is_rewound AND role <> 'summary'
       AND (phase IS NOT 'narration' OR origin = 'plan') AND (origin IS NOT 'machine' OR :isAutomated) ORDER BY time, id`,
    { session: session.id, since, until, isAutomated: Number(session.automated) },
  );
  const messages = db.all<Prompt & { id: number; role: string; time: number }>(
    `SELECT id, role, origin, reaction, time, substr(text, 1, 6000) AS text FROM messages
     WHERE id IN (SELECT value FROM json_each(?)) ORDER BY time, id`,
    JSON.stringify(ids.filter((_, at) => at < MESSAGES_AT_EACH_END || at >= ids.length - MESSAGES_AT_EACH_END)),
  );
  const exchanges: Exchange[] = [];
  for (const { id, role, time, origin, reaction, text: stored } of messages) {
    const isReply = role !== 'user' && origin !== 'plan';
    const text = strikeRetiredWords(isReply ? completeReply(db, id, stored) : stored, retiredWords);
    const open = exchanges.at(-1);
    const exchange: Exchange = open && !open.reply ? open : { prompts: [], edits: [], reply: '', endedAt: time };
    if (exchange !== open) exchanges.push(exchange);
    exchange.endedAt = time;
    if (role === 'user') exchange.prompts.push({ text, origin, reaction });
    else if (origin === 'plan') exchange.plan = text;
    else exchange.reply = text;
  }
  for (const { path, time } of readEdits(db, session, reading))
    (exchanges.find(({ endedAt }) => endedAt >= time) ?? exchanges.at(-1))?.edits.push(path);
  return exchanges;
}

/** An agent often reports, then commits, and signs off with a word. The report then belongs to its reply. */
export function completeReply(db: Db, id: number, reply: string): string {
  if (measureWidth(reply) > SIGN_OFF_WIDTH) return reply;
  const before = db.get<{ text: string; isNarration: number }>(
    `SELECT substr(earlier.text, 1, 6000) AS text, earlier.phase IS 'narration' AND earlier.origin IS NULL AS isNarration
     FROM messages AS reply JOIN messages AS earlier USING (session_id)
     WHERE reply.id = ? AND earlier.id < reply.id AND earlier.subagent IS NULL
     ORDER BY earlier.id DESC LIMIT 1`,
    id,
  );
  return before?.isNarration && !takeGist(reply, GIST_WIDTH) && takeGist(before.text, GIST_WIDTH)
    ? `${before.text}\n\n${reply}`
    : reply;
}

/** The edits inside the project, oldest first. */
export function readEdits(
  db: Db,
  session: StoredSession,
  { since = 0, until = Number.MAX_SAFE_INTEGER }: Reading = {},
): { path: string; time: number }[] {
  const rows = db.all<{ target: string; time: number }>(
    `SELECT target, time FROM actions WHERE session_id = ? AND time BETWEEN ? AND ? AND kind = 'edit' AND failed IS NOT 1
     ORDER BY id DESC LIMIT ${EDITS_READ}`,
    ...[session.id, since, until],
  );
  const paths = new Map(
    [...new Set(rows.map(({ target }) => target))].map((target) => [
      target,
      toProjectPath(target, [session.project, session.cwd]),
    ]),
  );
  return rows.reverse().flatMap(({ target, time }) => {
    const path = paths.get(target) ?? target;
    return isOutsideProject(path) ? [] : { path, time };
  });
}

/** The files that were edited, the most edited first. */
export function listEditedFiles(exchanges: Exchange[]): string[] {
  const counts = new Map<string, number>();
  for (const path of exchanges.flatMap(({ edits }) => edits)) counts.set(path, (counts.get(path) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]).map(([path]) => path);
}
