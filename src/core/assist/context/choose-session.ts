import { isInside } from '../../base/files/folders.ts';
import { DAY, MINUTE, toIso } from '../../base/time.ts';
import type { App } from '../../store/app.ts';
import type { StoredSession } from '../../store/history/history.ts';
import { findJustClosed, mayBeRunning } from '../../store/history/live-sessions.ts';
import { findSession, selectSessions } from '../../store/history/sessions.ts';
import { isTrunk } from '../account/repository.ts';
import type { ResolvedRequest } from './resolved-request.ts';
import { readWork, type Work } from './work.ts';

export interface Choice {
  work: Work;
  why: string;
  /** The earlier session that names the task, if the chosen one only continued it. */
  origin?: Work;
}

const CANDIDATES = 40;
/** A session in this worktree loses to one in another once it is this much older. */
const LOYALTY = 7 * DAY;
/** Clocks that agree may still differ by this much. */
const CLOCK_SLACK = 5 * MINUTE;

/** The latest sessions, of each kind, so that a flood of headless runs cannot hide the others. Newest first. */
export function listCandidates({ app, project }: ResolvedRequest): StoredSession[] {
  if (!project) return [];
  const clause = 'project_id = ? AND interactive = ? AND NOT is_automated ORDER BY ended_at DESC LIMIT ?';
  return [1, 0]
    .flatMap((interactive) => selectSessions(app.db, clause, project.id, interactive, CANDIDATES))
    .map((session) => redate(app, session))
    .sort((a, b) => timeOf(app, b) - timeOf(app, a) || b.id - a.id);
}

/** A session that was recorded under a fast clock ended when its transcript was last written. */
function redate(app: App, session: StoredSession): StoredSession {
  if (!isDatedAhead(app, session)) return session;
  const written = app.db.value<number | null>(
    'SELECT max(modified_at) FROM transcripts WHERE session_id = ?',
    session.id,
  );
  return written ? { ...session, endedAt: toIso(Math.min(written, Date.parse(session.endedAt))) } : session;
}

export function isDatedAhead({ env }: App, { endedAt }: StoredSession): boolean {
  return Date.parse(endedAt) > env.now() + CLOCK_SLACK;
}

/** A session with no credible date comes after all that have one. */
function timeOf(app: App, session: StoredSession): number {
  return isDatedAhead(app, session) ? 0 : Date.parse(session.endedAt);
}

/** Makes a cached reader of sessions, which reads each one only when it is first asked for. */
export function createWorkReader({ app, retiredWords }: ResolvedRequest): (session: StoredSession) => Work {
  const known = new Map<number, Work>();
  return (session) => {
    const work = known.get(session.id) ?? readWork(app.db, session, retiredWords);
    known.set(session.id, work);
    return work;
  };
}

/** The session that "continue" most likely means. */
export function chooseSession(
  resolved: ResolvedRequest,
  sessions: StoredSession[],
  workOf: (session: StoredSession) => Work,
): Choice | undefined {
  const { app, start, from } = resolved;
  const withOrigin = (session: StoredSession, why: string): Choice => {
    const work = workOf(session);
    const earlier = sessions.filter(
      ({ endedAt, interactive }) => endedAt <= session.startedAt && interactive === session.interactive,
    );
    const origin = work.requests.length === 0 && earlier.find((one) => workOf(one).requests.length > 0);
    return { work, why, origin: origin ? workOf(origin) : undefined };
  };
  if (from) return withOrigin(from, 'it was handed over');
  if (start === 'resume' || start === 'compact') {
    const own = findSession(app.db, resolved.session ?? '');
    return own && withOrigin(own, `this session, before it was ${start === 'resume' ? 'resumed' : 'compacted'}`);
  }
  const hasTask = (session: StoredSession): boolean => workOf(session).weight !== 'trivial';
  const closed = start === 'clear' ? findJustClosed(app) : undefined;
  if (closed) {
    const cleared = sessions.find(({ session }) => session === closed);
    return cleared && hasTask(cleared) ? withOrigin(cleared, 'the session that was just cleared') : undefined;
  }

  // With the cleared session unknown, one that still runs may as well be another terminal's.
  const running = start === 'clear' ? sessions.filter((session) => mayBeRunning(app, session)) : [];
  const free = running.length > 1 ? sessions.filter((session) => !running.includes(session)) : sessions;
  const isInteractive = free.some((session) => session.interactive && hasTask(session));
  const pool = free.filter(({ interactive }) => interactive === isInteractive);
  const newest = pool.find(hasTask);
  if (!newest) return undefined;
  const isReal = (session: StoredSession): boolean => workOf(session).weight === 'real';
  const recent = pool.filter((session) => timeOf(app, newest) - timeOf(app, session) <= LOYALTY);
  const onBranch = pool.find((session) => isOnTopicBranch(resolved, session) && isReal(session));
  const here = onBranch ?? recent.find((session) => isHere(resolved, session) && isReal(session));
  const place = onBranch ? 'on this branch' : here ? 'in this folder' : 'in this project';
  const kind = isInteractive ? 'interactive session' : 'headless run';
  return withOrigin(here ?? recent.find(isReal) ?? newest, `the latest ${kind} with a task ${place}`);
}

/** Being on the trunk says nothing of what one is at, since people go back to it between tasks. */
function isOnTopicBranch({ checkout }: ResolvedRequest, { branch }: StoredSession): boolean {
  return branch !== null && branch === checkout?.branch && !isTrunk(checkout, branch);
}

export function isHere({ checkout, folder }: ResolvedRequest, { cwd }: StoredSession): boolean {
  const top = checkout?.worktree ?? folder;
  // Some agents keep their worktrees inside the main one.
  return cwd !== null && isInside(cwd, top) && !/[/\\]\.?worktrees[/\\]/.test(cwd.slice(top.length));
}
