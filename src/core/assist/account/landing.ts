// What became of a session's work, as far as git shows.
import type { Db } from '../../store/db/db.ts';
import type { StoredSession } from '../../store/history/history.ts';
import { type Deliveries, readDeliveries } from './deliveries.ts';
import { readEdits } from './exchanges.ts';
import { isTrunk, type LoggedCommit, type Repository } from './repository.ts';

/**
 * `merged`: its branch is in the trunk. `committed`: it worked on the trunk, and its edits are in a commit.
 * `open`: its branch has work that the trunk lacks. `gone`: its branch was deleted, merged or not. `unknown`: git cannot tell.
 */
export type Landing = Landed | { state: 'open'; trunk: string } | { state: 'gone' | 'unknown' };

interface Landed {
  state: 'merged' | 'committed';
  trunk: string;
  commit: string;
  time: number;
  /** Set for a commit that is only known to have changed the session's files, and so may hold other work. */
  subject?: string;
  revertedBy?: string;
}

export interface SessionWork extends Deliveries {
  session: StoredSession;
  /** The files that it edited, from the top of the repository. */
  files: string[];
  editedAt: number;
}

const UNKNOWN: Landing = { state: 'unknown' };
/** A subject such as "fix lint" may be anyone's. */
const SHORTEST_TELLING_SUBJECT = 16;
const UNFINISHED = /^\W?(?:wip|te?mp|fixup)\b/i;

export function readSessionWork(db: Db, session: StoredSession): SessionWork {
  const edits = readEdits(db, session);
  const files = [...new Set(edits.map(({ path }) => path))];
  return { session, files, editedAt: edits.at(-1)?.time ?? 0, ...readDeliveries(db, session) };
}

export function findLanding(repository: Repository, work: SessionWork): Landing {
  const { checkout } = repository;
  const trunks = repository.listTrunks();
  const branch = work.session.branch ?? (isTrunk(checkout, checkout.branch ?? '') ? checkout.branch : null);
  const [trunk, ...otherTrunks] = trunks;
  if (!branch || !trunk) return UNKNOWN;
  if (trunks.includes(branch)) return findCommit(repository, work, branch);
  if (branch === checkout.branch && repository.haveChanges(work.files)) return { state: 'open', trunk };
  const inDefault = findMerge(repository, work, branch, trunk);
  if ('commit' in inDefault) return inDefault;
  for (const other of otherTrunks) {
    const landing = findMerge(repository, work, branch, other);
    if ('commit' in landing) return landing;
  }
  return inDefault;
}

function findCommit(repository: Repository, work: SessionWork, trunk: string): Landing {
  const { session, files, editedAt } = work;
  if (repository.haveChanges(files)) return UNKNOWN;
  const commits = repository.listCommitsOf(files, trunk, Date.parse(session.startedAt));
  const finished = commits.filter(({ message }) => !UNFINISHED.test(message));
  const commit = finished.findLast(({ time }) => time >= editedAt) ?? commits[0];
  if (!commit || UNFINISHED.test(commit.message)) return UNKNOWN;
  const subject = commit.message.split('\n', 1)[0];
  const isOwn = work.commits.some((own) => own.subject === subject);
  return { ...toLanded('committed', trunk, commit, commits), subject: isOwn ? undefined : subject };
}

function findMerge(repository: Repository, work: SessionWork, branch: string, trunk: string): Landing {
  const { session, files, commits, pullRequests } = work;
  const since = Date.parse(session.startedAt);
  const tip = repository.findTip(branch);
  // A branch that got no commit since the session began holds none of its work.
  const ownTip = tip && tip.time >= since ? tip : undefined;
  const log = repository.listCommits(trunk, since);
  const merge = log.find((commit) => holdsWork(commit, work, branch, tip));
  if (merge && commits.length + pullRequests.length > 0) return toLanded('merged', trunk, merge, log);
  const changes = log.length > 0 ? repository.listCommitsOf(files, trunk, since) : [];
  // A branch that was only brought up to date with the trunk looks merged too.
  if (merge) return changes.length > 0 ? toLanded('merged', trunk, merge, log) : UNKNOWN;
  const subjects = [commits.at(-1)?.subject, ownTip?.message];
  const copy =
    (files.length > 0 ? changes : log).find((commit) => namesAny(commit, subjects)) ??
    findSquash(repository, files, changes, ownTip ?? commits.at(-1));
  if (copy) return toLanded('merged', trunk, copy, log);
  if (repository.isOutOfTime) return UNKNOWN;
  return ownTip ? { state: 'open', trunk } : !tip && commits.length > 0 ? { state: 'gone' } : UNKNOWN;
}

/** Whether a commit of the trunk is the branch's last one, or merges the branch or its pull request. */
function holdsWork(
  { hash, time, parents, message }: LoggedCommit,
  { commits, pullRequests, session }: SessionWork,
  branch: string,
  tip: LoggedCommit | undefined,
): boolean {
  const last = commits.at(-1);
  if (hash === tip?.hash || (last?.hash && hash.startsWith(last.hash))) return true;
  // Work may go on after a merge, so only a merge after the last commit counts.
  if (time < (last?.time ?? Date.parse(session.endedAt)) || message.startsWith('Revert ')) return false;
  const words = (message.split('\n', 1)[0] ?? '').split(/[\s'()]+/);
  const isNamed = (word: string): boolean => word === branch || word.endsWith(`/${branch}`);
  return (
    words.includes(`#${pullRequests.at(-1)?.number}`) ||
    (parents.length > 1 && !words.includes('into') && words.some(isNamed))
  );
}

/** A rebase keeps a commit's subject, and a squash mostly lists it. */
function namesAny({ message }: LoggedCommit, subjects: (string | undefined)[]): boolean {
  const lines = message.split('\n').map((line) => line.replaceAll(/^[*-] | \(#\d+\)$/g, '').trim());
  return lines.some((line) => line.length >= SHORTEST_TELLING_SUBJECT && subjects.includes(line));
}

/**
 * A squash under a new message is known by its content: the trunk's next change to these files made them what the branch has.
 * Git keeps the last commit of a deleted branch for some weeks.
 */
function findSquash(
  repository: Repository,
  files: string[],
  changes: LoggedCommit[],
  last: { hash?: string; time: number } | undefined,
): LoggedCommit | undefined {
  const next = last && changes.findLast(({ time }) => time >= last.time);
  return next && last.hash && repository.areSame(files, next.hash, last.hash) ? next : undefined;
}

function toLanded(state: Landed['state'], trunk: string, { hash, time }: LoggedCommit, log: LoggedCommit[]): Landed {
  const findRevert = (of: string | undefined): string | undefined =>
    of && log.find(({ message }) => message.includes(`This reverts commit ${of}`))?.hash;
  // What is reverted is the merge that brought the commit in, which names it only as a parent.
  const revert = findRevert(hash) ?? findRevert(log.find(({ parents }) => parents.indexOf(hash) > 0)?.hash);
  const revertedBy = findRevert(revert) ? undefined : revert?.slice(0, 7);
  return { state, trunk, commit: hash.slice(0, 7), time, revertedBy };
}
