import { DAY, MINUTE } from '../../base/time.ts';
import type { App } from '../app.ts';
import type { Project } from '../projects/projects.ts';
import type { Session } from './history.ts';

export type SessionName = Pick<Session, 'agent' | 'session'>;

export interface LiveSession {
  nudgedAt: number;
  /** Keys of what it has been given. */
  told: string[];
}

/** A session that was never seen to end counts as running for this long after its last word. */
const QUIET_TIME = 10 * MINUTE;
const A_MOMENT = 30_000;
const KEPT_FOR = 60 * DAY;

export function readLiveSession({ db }: App, { agent, session }: SessionName): LiveSession | undefined {
  const sql = 'SELECT nudged_at AS nudgedAt, told FROM live_sessions WHERE external_id = ? AND agent = ?';
  const row = db.get<{ nudgedAt: number; told: string }>(sql, session, agent);
  return row && { nudgedAt: row.nudgedAt, told: JSON.parse(row.told) };
}

export function saveLiveSession({ db }: App, { agent, session }: SessionName, { nudgedAt, told }: LiveSession): void {
  const sql = 'INSERT OR REPLACE INTO live_sessions (external_id, agent, nudged_at, told) VALUES (?, ?, ?, ?)';
  db.run(sql, session, agent, nudgedAt, JSON.stringify([...new Set(told)]));
}

export function closeSession({ db, env }: App, { agent, session }: SessionName): void {
  db.write(() => {
    db.run(
      `INSERT INTO live_sessions (external_id, agent, nudged_at, closed_at) VALUES (:session, :agent, :now, :now)
       ON CONFLICT DO UPDATE SET closed_at = :now`,
      { session, agent, now: env.now() },
    );
    db.run('DELETE FROM live_sessions WHERE coalesce(closed_at, nudged_at) < ?', env.now() - KEPT_FOR);
  });
}

/** For an agent whose end no hook reports. A parallel session counts as running again with its next word. */
export function closeSessionsSince(app: App, agent: string, project: Project, since: number): void {
  const sql = 'SELECT external_id FROM sessions WHERE project_id = ? AND ended_at >= ? AND agent = ?';
  for (const session of app.db.column<string>(sql, project.id, since, agent)) closeSession(app, { agent, session });
}

/** The agent's id of the session whose end was reported a moment ago, as a client does just before it clears one. */
export function findJustClosed({ db, env }: App): string | undefined {
  const sql = 'SELECT external_id FROM live_sessions WHERE closed_at BETWEEN ? AND ? ORDER BY closed_at DESC';
  return db.value(sql, env.now() - A_MOMENT, env.now());
}

export function mayBeRunning({ db, env }: App, { agent, session, endedAt }: Session): boolean {
  const lastActive = Date.parse(endedAt);
  if (Math.abs(env.now() - lastActive) > QUIET_TIME) return false;
  const sql = 'SELECT closed_at FROM live_sessions WHERE external_id = ? AND agent = ?';
  return (db.value<number | null>(sql, session, agent) ?? 0) < lastActive;
}

/** The first part of the key by which a session's `told` names a request to store a rule. */
export const REQUEST_KIND = 'asked';

/** How a session's `told` names a memory. */
export function toMemoryKey(id: number): string {
  return `memory:${id}`;
}
