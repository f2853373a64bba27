// Which commit holds a session's edit, and which commit a line comes from.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '../../base/environment.ts';
import { UsageError } from '../../base/errors.ts';
import { countOf } from '../../base/text/shorten.ts';
import { DAY } from '../../base/time.ts';
import { runGit } from '../../store/projects/run-git.ts';
import type { Commit } from '../account/deliveries.ts';

export interface FileCommit {
  hash: string;
  subject: string;
  /** The author's time, which a rebase keeps. */
  time: number;
  author: string;
  message: string;
  files: string[];
}

/** The first and the last of some lines. */
export type Lines = [number, number];

/** Where a line comes from. */
export interface LineOrigin {
  /** Undefined for a line that is not committed yet. */
  commit?: FileCommit;
  /** The file's path in that commit. */
  path: string;
  /** When the file was last committed before. */
  since: number;
}

const GIT_MS = 10_000;
/** A commit that comes later than this after an edit, and that the session did not make, is other work. */
const LATEST_COMMIT = 3 * DAY;
const FORMAT = '--format=%x01%H%x00%at%x00%ae%x00%s%x00%B';

function readLog(env: Environment, worktree: string, args: string[], paths: string[]): FileCommit[] {
  const flags = ['-z', '--no-show-signature', '--no-merges', '--no-follow', '--name-only', FORMAT];
  const log = runGit(env, worktree, ['log', ...flags, ...args, '--', ...paths], GIT_MS) ?? '';
  return log
    .split('\x01')
    .slice(1)
    .map((entry) => {
      const [hash = '', seconds, author = '', subject = '', message = '', ...files] = entry.split('\0');
      // Git counts whole seconds, so a commit is dated at the end of its second.
      return {
        hash,
        time: Number(seconds) * 1000 + 999,
        author,
        subject,
        message,
        files: files.map((file) => file.trim()),
      };
    });
}

/**
 * Makes a function that finds the commit of an edit to one of these paths: the next one of that file which the session
 * made, on any branch, or which is in the history of HEAD. `made` are the session's own commits. It is undefined for a repository
 * without commits.
 */
export function createCommitFinder(env: Environment, worktree: string, paths: string[], since: number) {
  if (!runGit(env, worktree, ['rev-parse', '--verify', 'HEAD'], GIT_MS)) return undefined;
  const after = `--max-age=${Math.floor(since / 1000)}`;
  const inHead = new Set(readLog(env, worktree, [after, 'HEAD'], paths).map(({ hash }) => hash));
  const all = readLog(env, worktree, [after, '--branches', '--remotes', 'HEAD'], paths).sort((a, b) => a.time - b.time);
  return (path: string, time: number, made: Commit[]): FileCommit | undefined => {
    const later = all.filter((commit) => commit.time >= time && commit.files.includes(path));
    const isOwn = (commit: FileCommit): boolean => made.some((own) => holdsCommit(commit, own));
    // A colleague may have committed the same file in between.
    const author = later.find(isOwn)?.author;
    const isNext = (commit: FileCommit): boolean =>
      inHead.has(commit.hash) && commit.time - time < LATEST_COMMIT && commit.author === (author ?? commit.author);
    return later.find((commit) => isOwn(commit) || isNext(commit));
  };
}

/** Whether a commit is that one, or a rebase or squash of it. */
export function holdsCommit({ hash, message }: FileCommit, other: Pick<Commit, 'hash' | 'subject'>): boolean {
  if (other.hash && hash.startsWith(other.hash)) return true;
  return message.split('\n').some((line) => line.replaceAll(/^[*-] | \(#\d+\)$/g, '').trim() === other.subject);
}

/** The tracked files whose paths end so. */
export function listFilesEndingIn(env: Environment, worktree: string, ending: string): string[] {
  const files = runGit(env, worktree, ['ls-files', '-z'], GIT_MS)?.split('\0') ?? [];
  return files.filter((file) => `/${file}`.endsWith(`/${ending}`) && existsSync(join(worktree, file)));
}

/** Where some lines come from, the latest first. Undefined where git does not know the file. */
export function traceLines(
  env: Environment,
  worktree: string,
  path: string,
  [from, to]: Lines,
): LineOrigin[] | undefined {
  const count = readFileSync(join(worktree, path), 'latin1').replace(/\n$/, '').split('\n').length;
  if (from < 1 || from > count) throw new UsageError(`${path} has ${countOf(count, 'line')}, and no line ${from}.`);
  const flags = ['-c', 'core.quotePath=false', 'blame', '--porcelain', '--no-textconv', '-w'];
  const blamed = runGit(env, worktree, [...flags, `-L${from},${Math.min(to, count)}`, '--', path], GIT_MS);
  if (!blamed) return undefined;
  // Git describes a commit once, at its first line.
  const described = blamed.matchAll(/^([\da-f]{40,}) [\d ]+\nauthor [\s\S]*?^filename (.*)/gm);
  const origins = [...described].flatMap(([, hash = '', name = '']): LineOrigin[] => {
    if (/^0+$/.test(hash)) return [{ path, since: readLog(env, worktree, ['-1', 'HEAD'], [path])[0]?.time ?? 0 }];
    const then = name.startsWith('"') ? path : name;
    const [commit, earlier] = readLog(env, worktree, ['-2', hash], [then]);
    return commit ? [{ commit, path: then, since: earlier?.time ?? 0 }] : [];
  });
  return origins.length > 0 ? origins.sort((a, b) => endOfOrigin(b) - endOfOrigin(a)) : undefined;
}

/** No edit after this time can be behind the line. */
export function endOfOrigin(origin: LineOrigin | undefined): number {
  return origin?.commit?.time ?? Number.MAX_SAFE_INTEGER;
}
