import { lastPathPart } from '../../base/files/folders.ts';
import { groupBy } from '../../base/group.ts';
import { toIso } from '../../base/time.ts';
import type { App } from '../../store/app.ts';
import type { Db } from '../../store/db/db.ts';
import type { StoredSession } from '../../store/history/history.ts';
import { isOutsideProject, toProjectPath } from '../../store/history/paths.ts';
import { STEP_COLUMNS, type Step } from '../../store/history/steps.ts';
import { listOwnWorktrees } from '../../store/history/worktrees.ts';
import { findCheckout } from '../../store/projects/git.ts';
import { findProject } from '../../store/projects/identify.ts';
import { type Commit, readDeliveries } from '../account/deliveries.ts';
import { type BlameSubject, readSubject } from './blame-subject.ts';
import { createCommitFinder, endOfOrigin, holdsCommit, type LineOrigin } from './file-commits.ts';
import {
  type ActionScope,
  findConclusion,
  findRemark,
  findRequest,
  inProject,
  type Origin,
  readSession,
  toOrigin,
} from './surrounding-turns.ts';

/** What one request led to in one file, or in one folder. */
export interface Touch extends Origin {
  /** The file's path, relative to the project's root if it lies inside. In a folder, that of the most edited file. */
  file: string;
  /** Only for a folder: all that were edited there. */
  files?: string[];
  edits: number;
  reads: number;
  request: string | null;
  /** What the agent said just before, and at the end of that turn. */
  reason: string | null;
  outcome: string | null;
  /** The commit that holds the edits. Its hash is null where only the session's own record tells of it, and gives none. */
  commit: { hash: string | null; subject: string; time: string } | null;
}

interface Work {
  session: StoredSession;
  request: string | null;
  /** Oldest first. */
  steps: (Step & { path: string })[];
  /** The edits among them, or else all of them. */
  main: (Step & { path: string })[];
  files: string[];
  isEdit: boolean;
  /** Set where lines were asked about. */
  origin?: LineOrigin;
}

const DEFAULT_LIMIT = 10;
const STEPS_READ = 2000;

/** Who touched a file, some lines or a folder, and why: edits first, and the latest first. */
export function blameFile(app: App, subject: string | BlameSubject, scope: ActionScope = {}): Touch[] {
  const { db } = app;
  const wanted = typeof subject === 'string' ? readSubject(app.env, subject) : subject;
  const limit = scope.limit ?? DEFAULT_LIMIT;
  const all = wanted.origins ? listBehindLines(db, wanted, scope, limit) : listWork(db, wanted, scope);
  const chosen = all.sort((a, b) => Number(b.isEdit) - Number(a.isEdit)).slice(0, limit);
  const findCommit = wanted.origins ? ({ origin }: Work) => origin?.commit : prepareCommits(app, wanted, chosen);
  return chosen.map((work) => {
    const { session, request, steps, main, files, isEdit } = work;
    const [first, last] = [main[0], main.at(-1)] as [Step, Step];
    const edits = isEdit ? main.length : 0;
    const commit = isEdit ? findCommit(work) : undefined;
    return {
      file: files[0] as string,
      ...(wanted.isFolder && { files }),
      edits,
      reads: steps.length - edits,
      request,
      reason: findRemark(db, first, 'before'),
      outcome: findConclusion(db, last),
      commit: commit ? { hash: commit.hash ?? null, subject: commit.subject, time: toIso(commit.time) } : null,
      ...toOrigin(session, last.time),
    };
  });
}

/** The steps by request, the latest first. Reads would drown a folder's edits, so there they are left out. */
function listWork(db: Db, { name, isFolder, matches }: BlameSubject, scope: ActionScope, origin?: LineOrigin): Work[] {
  const condition = isFolder
    ? "kind = 'edit' AND instr(target, :name)"
    : "kind IN ('edit', 'read') AND (substr(target, -length(:name)) = :name OR substr(target, -length(:was)) = :was)";
  const rows = db.all<Step>(
    `SELECT ${STEP_COLUMNS} FROM actions WHERE ${inProject(scope)} AND ${condition} AND failed IS NOT 1
       AND time <= :until ORDER BY time DESC, id DESC LIMIT ${STEPS_READ}`,
    {
      project: scope.project?.id ?? null,
      name: isFolder && matches('any', '') ? '' : lastPathPart(name).replace(/^\.{1,2}$/, ''),
      was: lastPathPart(origin?.path ?? name),
      until: endOfOrigin(origin),
    },
  );
  const sessions = new Map<number, StoredSession>();
  const worktrees = new Map<number, string[]>();
  const found = rows.flatMap((step) => {
    const session = sessions.get(step.session) ?? readSession(db, step);
    sessions.set(step.session, session);
    let path = toProjectPath(step.target, [session.project, session.cwd]);
    if (isOutsideProject(path)) {
      worktrees.set(session.id, worktrees.get(session.id) ?? listOwnWorktrees(db, session));
      path = toProjectPath(step.target, worktrees.get(session.id) ?? []);
    }
    return matches(path, step.target) ? { ...step, path, request: findRequest(db, step) } : [];
  });
  const groups = groupBy(found, ({ session, path, request }) => `${session}\0${isFolder ? '' : path}\0${request}`);
  return [...groups.values()].map((group) => {
    const steps = group.toReversed();
    const edits = steps.filter(({ kind }) => kind === 'edit');
    const main = edits.length > 0 ? edits : steps;
    const byFile = [...groupBy(main, ({ path }) => path)].sort((a, b) => b[1].length - a[1].length);
    const { session, request } = steps[0] as (typeof steps)[number];
    const files = byFile.map(([path]) => path);
    return { session: sessions.get(session) as StoredSession, request, steps, main, files, isEdit: edits.length > 0 };
  });
}

/** The work behind each commit of some lines. Work that led to several commits is named once, with the latest. */
function listBehindLines(db: Db, wanted: BlameSubject, scope: ActionScope, limit: number): Work[] {
  const found: Work[] = [];
  for (const origin of wanted.origins ?? []) {
    if (found.length >= limit) break;
    const isNew = (work: Work): boolean =>
      !found.some((other) => other.session.id === work.session.id && other.main[0]?.time === work.main[0]?.time);
    const behind = keepBehindLine(db, listWork(db, wanted, scope, origin), origin).filter(isNew);
    found.push(...behind.map((work) => ({ ...work, origin })));
  }
  return found;
}

const endOf = ({ main }: Work): number => main.at(-1)?.time ?? 0;

/** The commits that a session made after this work, oldest first. */
function listMade(db: Db, work: Work): Commit[] {
  return readDeliveries(db, work.session, { since: endOf(work) }).commits;
}

/** The edits that the line's commit is known to hold, or else those since the file's commit before it. */
function keepBehindLine(db: Db, all: Work[], { commit, since }: LineOrigin): Work[] {
  const edits = all.filter(({ isEdit }) => isEdit);
  const isHeld = (work: Work): boolean => {
    const [next] = listMade(db, work);
    return next !== undefined && commit !== undefined && holdsCommit(commit, next);
  };
  const held = edits.filter(isHeld);
  const isCandidate = (work: Work): boolean =>
    endOf(work) > since && (held.length === 0 || held.some(({ session }) => session === work.session));
  return edits.filter((work) => held.includes(work) || isCandidate(work));
}

/** Git is asked where the repository is at hand. Where it is gone, the session's own next commit is taken. */
function prepareCommits(app: App, { worktree }: BlameSubject, all: Work[]): (work: Work) => Commit | undefined {
  const here = worktree === undefined ? undefined : findProject(app, worktree)?.uid;
  const byProject = groupBy(
    all.filter(({ isEdit, files }) => isEdit && !isOutsideProject(files[0] ?? '')),
    ({ session }) => session.projectId,
  );
  const finders = new Map(
    [...byProject].flatMap(([uid, works]) => {
      const top = uid === here ? worktree : findCheckout(works[0]?.session.project ?? '', app.env.userHome)?.worktree;
      const paths = works.map(({ files }) => files[0] as string);
      const finder = top && createCommitFinder(app.env, top, paths, Math.min(...works.map(endOf)));
      return works.map((work) => [work, finder] as const);
    }),
  );
  return (work) => {
    if (!finders.has(work)) return undefined;
    const [finder, made] = [finders.get(work), listMade(app.db, work)];
    return finder ? finder(work.files[0] as string, endOf(work), made) : made[0];
  };
}
