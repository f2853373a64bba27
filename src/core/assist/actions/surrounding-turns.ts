// What was said around an action, and in which session.

import { namesTask } from '../../base/text/names-task.ts';
import { toOneLine } from '../../base/text/shorten.ts';
import { toIso } from '../../base/time.ts';
import type { Db } from '../../store/db/db.ts';
import type { StoredSession } from '../../store/history/history.ts';
import { IS_REQUEST } from '../../store/history/history.ts';
import { selectSessions } from '../../store/history/sessions.ts';
import type { Step } from '../../store/history/steps.ts';
import type { Project, ProjectFields } from '../../store/projects/projects.ts';
import { completeReply } from '../account/exchanges.ts';

export interface ActionScope {
  /** The project to look in. When absent all are searched, and with null none is. */
  project?: Project | null;
  limit?: number;
}

export interface Origin extends ProjectFields {
  agent: string;
  session: string;
  branch: string | null;
  time: string;
}

const EXCERPT_CHARACTERS = 400;

/** A condition on `project_id`, for a query that is given the parameter `project`. */
export function inProject({ project }: ActionScope): string {
  return project === undefined ? ':project IS NULL' : 'project_id = :project';
}

export function readSession(db: Db, { session }: Pick<Step, 'session'>): StoredSession {
  return selectSessions(db, 'sessions.id = ?', session)[0] as StoredSession;
}

export function toOrigin(
  { agent, session, branch, project, projectId, projectName }: StoredSession,
  time: number,
): Origin {
  return { agent, session, branch, time: toIso(time), project, projectId, projectName };
}

/** What the person last asked for before a step. A bare "yes" is passed over. */
export function findRequest(db: Db, { session, time }: Step): string | null {
  const sql = `SELECT text FROM messages WHERE session_id = ? AND ${IS_REQUEST} AND time <= ? ORDER BY time DESC, id DESC LIMIT 8`;
  return shorten(db.column<string>(sql, session, time).find(namesTask));
}

/** The agent's nearest words on one side of a moment, within the same turn. */
export function findRemark(
  db: Db,
  { session, time }: Pick<Step, 'session' | 'time'>,
  side: 'before' | 'after',
): string | null {
  const nearest = side === 'before' ? 'time <= ? ORDER BY id DESC' : 'time > ? ORDER BY id';
  const sql = `SELECT role, text FROM messages WHERE session_id = ? AND subagent IS NULL AND ${nearest} LIMIT 1`;
  const message = db.get<{ role: string; text: string }>(sql, session, time);
  return shorten(message?.role === 'assistant' ? message.text : undefined);
}

/** The agent's last words before the person's next turn. */
export function findConclusion(db: Db, { session, time }: Step): string | null {
  const sql = `SELECT id, text FROM messages WHERE session_id = :session AND role = 'assistant' AND subagent IS NULL
    AND time > :time AND time < (SELECT coalesce(min(time), 9e15) FROM messages
                                 WHERE session_id = :session AND role = 'user' AND time > :time)
    ORDER BY id DESC LIMIT 1`;
  const last = db.get<{ id: number; text: string }>(sql, { session, time });
  return shorten(last && completeReply(db, last.id, last.text));
}

function shorten(text: string | undefined): string | null {
  return text === undefined ? null : toOneLine(text.slice(0, 4 * EXCERPT_CHARACTERS), EXCERPT_CHARACTERS);
}
