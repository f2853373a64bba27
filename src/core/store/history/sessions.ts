import { AmlError, NotFoundError } from '../../base/errors.ts';
import { toIso } from '../../base/time.ts';
import { type Db, hasPrefix } from '../db/db.ts';
import { PROJECT_COLUMNS, type Project } from '../projects/projects.ts';
import type { Session, StoredSession } from './history.ts';

const SHORTEST_ID = 8;
const CITED_ID = 13;

interface SessionRow extends Omit<StoredSession, 'startedAt' | 'endedAt' | 'interactive' | 'automated' | 'todos'> {
  startedAt: number;
  endedAt: number;
  interactive: number;
  automated: number;
  todos: string | null;
}

/** `clause` follows WHERE and may end in ORDER BY. `id` needs the prefix `sessions.`. */
export function selectSessions(db: Db, clause: string, ...parameters: unknown[]): StoredSession[] {
  const rows = db.all<SessionRow>(
    `SELECT sessions.id, external_id AS session, agent, ${PROJECT_COLUMNS}, title, summary, started_at AS startedAt,
       ended_at AS endedAt, message_count AS messages, cwd, branch, interactive, is_automated AS automated, todos
     FROM sessions LEFT JOIN projects ON projects.id = project_id WHERE ${clause}`,
    ...parameters,
  );
  return rows.map((row) => ({
    ...row,
    startedAt: toIso(row.startedAt),
    endedAt: toIso(row.endedAt),
    interactive: row.interactive === 1,
    automated: row.automated === 1,
    todos: JSON.parse(row.todos ?? '[]'),
  }));
}

export function toSessionJson({ id: _, ...session }: StoredSession): Session {
  return session;
}

/** The most recently active first. A `project` of null gives the sessions that belong to none. */
export function listSessions(
  db: Db,
  filter: { project?: Project | null; agent?: string; withAutomated?: boolean },
  limit = -1,
): StoredSession[] {
  const inProject = filter.project === undefined ? '' : 'project_id IS :project AND';
  const byPerson = filter.withAutomated ? '' : 'NOT is_automated AND';
  return selectSessions(
    db,
    `${inProject} ${byPerson} agent = coalesce(:agent, agent) ORDER BY ended_at DESC LIMIT :limit`,
    {
      project: filter.project?.id ?? null,
      agent: filter.agent ?? null,
      limit,
    },
  );
}

export function findSession(db: Db, id: string): StoredSession | undefined {
  return selectSessions(db, 'external_id = ?', id)[0];
}

/** The session with this id, or the only one whose id begins so. */
export function getSession(db: Db, prefix: string): StoredSession {
  const clause = `${hasPrefix('external_id')} ORDER BY external_id LIMIT 4`;
  const [first, ...others] = prefix ? selectSessions(db, clause, { prefix }) : [];
  if (!first) throw new NotFoundError(`No session's id begins with "${prefix}".`, 'To list them: aml sessions');
  if (first.session === prefix || others.length === 0) return first;
  const choices = [first, ...others].map(({ session }) => session).join(', ');
  throw new AmlError(`More than one session's id begins with "${prefix}".`, `Give more of it: ${choices}`);
}

/** The shortest start of an id, of `least` characters or more, that names only this session. */
export function shortenSessionId(db: Db, id: string, least = SHORTEST_ID): string {
  const sql = `SELECT 1 FROM sessions WHERE ${hasPrefix('external_id')} AND external_id <> :id`;
  return shortenId(id, least, (prefix) => db.value(sql, { prefix, id }) !== undefined);
}

/** How agents are given a session's id. It has room to spare, since they may use it after more sessions have begun. */
export function citeSession(db: Db, id: string): string {
  return shortenSessionId(db, id, CITED_ID);
}

/** The shortest start of a message's id that names only this one in its session. */
export function shortenMessageId(db: Db, session: string, id: string): string {
  const sql = `SELECT 1 FROM messages WHERE session_id IN (SELECT id FROM sessions WHERE external_id = :session)
    AND ${hasPrefix('external_id')} AND substr(external_id, 1, length(:id)) <> :id`;
  return shortenId(id, SHORTEST_ID, (prefix) => db.value(sql, { session, prefix, id }) !== undefined);
}

function shortenId(id: string, least: number, isShared: (prefix: string) => boolean): string {
  // Some agents begin every id with a word, such as `session_`.
  let length = Math.max(least, (/^[a-z]+_/.exec(id)?.[0].length ?? 0) + SHORTEST_ID);
  while (length < id.length && isShared(id.slice(0, length))) length += 5;
  return id.slice(0, length);
}
