// The commits and pull requests that a session made, read from its commands and what they printed.
import { locateCommands } from '../../base/text/shell/commands.ts';
import type { Db } from '../../store/db/db.ts';
import type { StoredSession } from '../../store/history/history.ts';
import type { Reading } from './exchanges.ts';

export interface Commit {
  subject: string;
  /** Abbreviated, and missing where git was told to be quiet. */
  hash?: string;
  time: number;
}

export interface PullRequest {
  url: string;
  number: number;
  title?: string;
}

export interface Deliveries {
  commits: Commit[];
  pullRequests: PullRequest[];
}

const COMMIT_MADE = /^\[[^\]\n]+ ([\da-f]{7,40})\] (.+)/gm;
const COMMIT_COMMAND = /^git (?:-c \S+ )*commit\b.*?(?: -\w*m ?| --message[ =]|<< )(?:"((?:[^"\\\n]|\\.)+)|'([^'\n]+))/;
const PULL_REQUEST_URL = /https:\/\/[\w.-]+\/[\w./-]+\/(?:pull|merge_requests)\/(\d+)/;
const TITLE_FLAG = / (?:--title|-t)[ =](?:"((?:[^"\\\n]|\\.)+)"|'([^'\n]+)')/;
/** Agents try things out in repositories that they make on the spot. */
const IN_SCRATCH_REPOSITORY = /\bgit init\b|\bmktemp\b|\bcd "?(?:\/private)?\/tmp\b|\bcd "?\$/;
const COMMANDS_READ = 200;

export function readDeliveries(db: Db, { id, cwd }: StoredSession, { since = 0, until }: Reading = {}): Deliveries {
  const commands = db.all<{ target: string; output: string; failed: number | null; time: number }>(
    `SELECT target, output, failed, time FROM actions WHERE session_id = ? AND kind = 'command' AND time BETWEEN ? AND ?
       AND (target GLOB '*git *commit *' OR target GLOB '*git revert *' OR target GLOB '*[pm]r create*') ORDER BY id DESC LIMIT ${COMMANDS_READ}`,
    ...[id, since, until ?? Number.MAX_SAFE_INTEGER],
  );
  const commits = new Map<string, Commit>();
  const pullRequests = new Map<string, PullRequest>();
  for (const { target, output, failed, time } of commands.reverse()) {
    if (IN_SCRATCH_REPOSITORY.test(cwd ? target.replaceAll(cwd, '.') : target)) continue;
    const printed = [...output.matchAll(COMMIT_MADE)].map(([, hash, subject = '']) => ({ subject, hash, time }));
    const isQuiet =
      printed.length === 0 && failed === 0 && !/nothing (?:added )?to commit|^(?:fatal|error):/m.test(output);
    const made = isQuiet ? listSubjects(target).map((subject) => ({ subject, time })) : printed;
    for (const commit of made) {
      // A commit and its revert add up to nothing.
      const reverted = /^Revert "(.+)"$/.exec(commit.subject)?.[1];
      if (!reverted || !commits.delete(reverted)) commits.set(commit.subject, commit);
    }
    const [url, number] = (/\b(?:gh pr|glab mr) create\b/.test(target) && PULL_REQUEST_URL.exec(output)) || [];
    if (url) pullRequests.set(url, { url, number: Number(number), title: readQuoted(TITLE_FLAG.exec(target)) });
  }
  return { commits: [...commits.values()], pullRequests: [...pullRequests.values()] };
}

function listSubjects(line: string): string[] {
  return locateCommands(line, null).flatMap(({ command }) => readQuoted(COMMIT_COMMAND.exec(command)) ?? []);
}

function readQuoted(match: RegExpExecArray | null): string | undefined {
  return (match?.[1]?.replaceAll(/\\(.)/g, '$1') ?? match?.[2])?.replace(/…$/, '');
}
