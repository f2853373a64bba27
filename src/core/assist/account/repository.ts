// The few questions about branches and commits that aml puts to git, within one time limit for them all.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '../../base/environment.ts';
import { listFolder } from '../../base/files/folders.ts';
import { type Checkout, readOrEmpty } from '../../store/projects/git.ts';
import { runGit } from '../../store/projects/run-git.ts';

export interface LoggedCommit {
  hash: string;
  time: number;
  parents: string[];
  message: string;
}

const TRUNK_NAMES = ['main', 'master', 'trunk', 'develop'];
const COMMITS_READ = { all: 2000, ofFiles: 50 };
const FILES_ASKED = 50;
/** All of a repository's answers together may take this long. After that, git is not asked again. */
const PATIENCE_MS = 600;
const COMMIT_FORMAT = '--format=%H %ct %P%n%B';

export function isTrunk(checkout: Checkout | undefined, branch: string): boolean {
  return TRUNK_NAMES.includes(branch) || (checkout !== undefined && branch === readRemoteHead(checkout));
}

function readRemoteHead({ commonFolder }: Checkout): string | undefined {
  return /^ref: refs\/remotes\/origin\/(.+)/.exec(readOrEmpty(join(commonFolder, 'refs/remotes/origin/HEAD')))?.[1];
}

export class Repository {
  readonly checkout: Checkout;
  readonly #env: Environment;
  readonly #logs = new Map<string, { since: number; commits: LoggedCommit[] }>();
  #timeLeft: number;
  #tips: Map<string, LoggedCommit> | undefined;

  constructor(env: Environment, checkout: Checkout, patienceMs = PATIENCE_MS) {
    this.#timeLeft = patienceMs;
    this.#env = env;
    this.checkout = checkout;
  }

  /** Once it is, an empty answer means nothing. */
  get isOutOfTime(): boolean {
    return this.#timeLeft <= 0;
  }

  hasBranch(branch: string): boolean {
    return this.#listRefs(branch).length > 0;
  }

  /** Those that exist, the default branch first. */
  listTrunks(): string[] {
    const names = new Set([readRemoteHead(this.checkout) ?? [], TRUNK_NAMES].flat());
    return [...names].filter((name) => this.hasBranch(name));
  }

  /** Its message is the subject alone. */
  findTip(branch: string): LoggedCommit | undefined {
    const [ref = ''] = this.#listRefs(branch);
    return this.#tips?.get(ref);
  }

  /** Newest first. */
  listCommits(branch: string, since: number): LoggedCommit[] {
    const known = this.#logs.get(branch);
    const log = known && known.since <= since ? known : { since, commits: this.#readLog(branch, since, []) };
    this.#logs.set(branch, log);
    return log.commits.filter(({ time }) => time >= since);
  }

  /** Newest first. */
  listCommitsOf(files: string[], branch: string, since: number): LoggedCommit[] {
    return files.length > 0 ? this.#readLog(branch, since, files) : [];
  }

  areSame(files: string[], commit: string, other: string): boolean {
    return this.#run('diff-tree', '-r', '--name-only', commit, other, '--', ...files.slice(0, FILES_ASKED)) === '';
  }

  /** Without an answer from git, they may have. */
  haveChanges(files: string[]): boolean {
    return files.length > 0 && this.#run('status', '--porcelain', '--', ...files.slice(0, FILES_ASKED)) !== '';
  }

  /** The refs that a branch has here and on `origin`. */
  #listRefs(branch: string): string[] {
    this.#tips ??= this.#readTips();
    return [`refs/heads/${branch}`, `refs/remotes/origin/${branch}`].filter((ref) => this.#tips?.has(ref));
  }

  #readTips(): Map<string, LoggedCommit> {
    const { commonFolder } = this.checkout;
    const hasRefs =
      listFolder(join(commonFolder, 'refs/heads')).length > 0 ||
      ['packed-refs', 'reftable'].some((name) => existsSync(join(commonFolder, name)));
    const format = '--format=%(refname) %(objectname) %(committerdate:unix) %(subject)';
    const lines = (hasRefs && this.#run('for-each-ref', format, 'refs/heads', 'refs/remotes/origin')) || '';
    return new Map(
      lines.split('\n').map((line) => {
        const [ref = '', hash = '', time, ...subject] = line.split(' ');
        return [ref, { hash, time: toTime(time), parents: [], message: subject.join(' ') }];
      }),
    );
  }

  #readLog(branch: string, since: number, files: string[]): LoggedCommit[] {
    const count = COMMITS_READ[files.length > 0 ? 'ofFiles' : 'all'];
    const limits = [`--max-age=${Math.floor(since / 1000)}`, `--max-count=${count}`];
    const what = [...this.#listRefs(branch), '--', ...files.slice(0, FILES_ASKED)];
    const log = this.#run('log', '-z', '--no-show-signature', COMMIT_FORMAT, ...limits, ...what) ?? '';
    return log.split('\0').flatMap((entry) => {
      const [head = '', ...message] = entry.split('\n');
      const [hash, time, ...parents] = head.split(' ');
      return hash ? { hash, time: toTime(time), parents, message: message.join('\n') } : [];
    });
  }

  #run(...args: string[]): string | undefined {
    if (this.isOutOfTime) return undefined;
    const startedAt = this.#env.now();
    const output = runGit(this.#env, this.checkout.worktree, args, this.#timeLeft);
    this.#timeLeft -= this.#env.now() - startedAt;
    return output;
  }
}

/** Git counts whole seconds, so a commit is dated at the end of its second. */
function toTime(seconds: string | undefined): number {
  return Number(seconds) * 1000 + 999;
}
