import { AmlError, NotFoundError } from '../../base/errors.ts';
import { toIso } from '../../base/time.ts';
import type { Db } from '../db/db.ts';
import type { Action, Message, StoredSession } from './history.ts';
import { VOICE_COLUMNS } from './history.ts';

export type TimelineEntry = Message | Action;

type Stored<Entry> = Omit<Entry, 'time' | 'failed'> & { time: number; failed: number | null };

export function readMessages(db: Db, { id }: Pick<StoredSession, 'id'>): Message[] {
  const sql = `SELECT 'message' AS type, external_id AS message, ${VOICE_COLUMNS}, text, time
               FROM messages WHERE session_id = ? ORDER BY time, id`;
  return db
    .all<Stored<Message>>(sql, id)
    .map((row) => ({ ...row, rewound: Boolean(row.rewound), time: toIso(row.time) }));
}

function readActions(db: Db, { id }: Pick<StoredSession, 'id'>): Action[] {
  const sql = `SELECT 'action' AS type, kind, tool, target, output, failed, subagent, time
               FROM actions WHERE session_id = ? ORDER BY time, id`;
  return db
    .all<Stored<Action>>(sql, id)
    .map((row) => ({ ...row, failed: row.failed === null ? null : row.failed === 1, time: toIso(row.time) }));
}

/** Messages and actions in the order in which they happened. */
export function readTimeline(db: Db, session: Pick<StoredSession, 'id'>): TimelineEntry[] {
  const entries = [...readMessages(db, session), ...readActions(db, session)];
  return entries.sort((a, b) => Number(a.time > b.time) - Number(a.time < b.time));
}

/** The message whose id begins so, `radius` messages on each side, and the actions between them. */
export function sliceAround(timeline: TimelineEntry[], messagePrefix: string, radius: number): TimelineEntry[] {
  const messages = timeline.filter((entry) => entry.type === 'message');
  const fitting = messages.filter(({ message }) => message.startsWith(messagePrefix));
  const found = fitting.find(({ message }) => message === messagePrefix) ?? fitting[0];
  if (!found) {
    throw new NotFoundError(
      `This session has no message "${messagePrefix}".`,
      'A search hit gives the id of its message.',
    );
  }
  // The parts of one record have its id with a suffix.
  if (!fitting.every(({ message }) => message.startsWith(found.message))) {
    const choices = fitting.slice(0, 4).map(({ message }) => message);
    throw new AmlError(
      `More than one message's id begins with "${messagePrefix}".`,
      `Give more of it: ${choices.join(', ')}`,
    );
  }
  const centre = messages.indexOf(found);
  const [first, last] = [messages[centre - radius], messages[centre + radius]];
  return timeline.slice(first ? timeline.indexOf(first) : 0, last ? timeline.indexOf(last) + 1 : undefined);
}
