// What a project's sessions reveal about their repository. It is read from the store, so it outlasts the transcripts.
import { posix } from 'node:path';
import type { App } from '../app.ts';
import { isOutsideProject, toProjectPath } from '../history/paths.ts';
import { findAddedWorktrees } from '../history/worktrees.ts';
import { foldPath, type Project } from '../projects/projects.ts';
import { normalizeRemote, resolveHostAlias } from '../projects/remotes.ts';

export interface Traces {
  /** The remote that its own git commands named most often. */
  remote: string | undefined;
  /** The commits that git printed, each by the first characters of its hash. */
  commits: Set<string>;
  /** Those of the commits that its sessions made. */
  ownCommits: Set<string>;
  /** The files that were read or edited, by their path in the project, without those that any project may have. */
  files: Set<string>;
  /** The folders that `git worktree` added or listed. */
  worktrees: Set<string>;
}

interface Command {
  session: number;
  cwd: string;
  branch: string | null;
  target: string;
  output: string;
}

/** Git abbreviates a hash to no fewer characters than this. */
const HASH_LENGTH = 7;
const MADE_COMMIT = /^\[[^\]\n]+ ([0-9a-f]{7,40})\] /gm;
const SHOWN_COMMIT = /^(?:commit |[*| ]*|Updating \w+\.\.|HEAD is now at |[ +]+\w+\.{2,3})([0-9a-f]{7,40})(?= |$)/gm;
const OWN_REMOTE = /^(?:To|From|origin)[ \t]+(\S+[:/]\S+\/\S+?)(?: \(fetch\))?$/gm;
const NEW_PULL_REQUEST = /^(https:\/\/\S+)\/pull\/\d+$/gm;
const LISTED_WORKTREE = /^(\S.*?) +[0-9a-f]{7,40} [[(]/gm;
/** A command that names a remote by its address, or enters other repositories, says nothing about its own. */
const OTHER_REPOSITORY = /\b(?:clone|submodule|subtree)\b|\b(?:pull|fetch|push) [^\n;&|]*(?:\/\/|@)|--repo\b| -R /;
const OTHER_FOLDER = /(?:\b(?:cd|pushd)|\bgit +-C|--git-dir)[ =]+("[^"]*"|'[^']*'|[^\s;&|)]+)/g;

/** The names, up to the first dot, of files that languages, frameworks and templates put in every project. */
const COMMON_FILES = new Set(
  `readme license changelog contributing claude agents gemini todo plan notes package package-lock pnpm-lock tsconfig
   go cargo pyproject requirements setup gemfile pom build makefile dockerfile docker-compose compose ci release test
   index main app lib mod __init__ conftest manage settings urls views models admin config server client cli api db
   utils types constants schema auth middleware route routes router page layout globals style styles button`.split(
    /\s+/,
  ),
);

export function readTraces(app: App, project: Project | undefined): Traces {
  const traces: Traces = {
    remote: undefined,
    commits: new Set(),
    ownCommits: new Set(),
    files: new Set(project ? listTellingFiles(app, project) : []),
    worktrees: new Set(),
  };
  const remotes = new Map<string, number>();
  for (const { cwd, target, output } of project ? listOwnGitCommands(app, project) : []) {
    const find = (pattern: RegExp, text = output): string[] =>
      Array.from(text.matchAll(pattern), (hit) => hit[1] ?? '');
    for (const hash of find(MADE_COMMIT)) traces.ownCommits.add(hash.slice(0, HASH_LENGTH));
    for (const hash of [...find(MADE_COMMIT), ...find(SHOWN_COMMIT)]) {
      // A run of digits is more likely a date or the number of a job.
      if (/[a-f]/.test(hash)) traces.commits.add(hash.slice(0, HASH_LENGTH));
    }
    for (const url of [...find(OWN_REMOTE), ...(target.includes('gh pr create') ? find(NEW_PULL_REQUEST) : [])]) {
      const remote = normalizeRemote(url);
      remotes.set(remote, (remotes.get(remote) ?? 0) + 1);
    }
    for (const path of [
      ...(target.includes('worktree list') ? find(LISTED_WORKTREE) : []),
      ...findAddedWorktrees(target, cwd),
    ]) {
      traces.worktrees.add(
        isOutsideProject(path) && !path.startsWith('.') ? foldPath(path) : posix.join(foldPath(cwd), path),
      );
    }
  }
  const [commonest] = [...remotes].sort((a, b) => b[1] - a[1]);
  return { ...traces, remote: commonest && resolveHostAlias(commonest[0], app.env.userHome) };
}

/** The git and gh commands that ran in the project's own repository. */
function listOwnGitCommands({ db }: App, { id }: Project): Command[] {
  const commands = db.all<Command>(
    `SELECT sessions.id AS session, cwd, branch, target, output FROM sessions JOIN actions ON session_id = sessions.id
     WHERE sessions.project_id = ? AND cwd IS NOT NULL AND kind = 'command'
       AND (instr(target, 'git ') OR instr(target, 'gh pr ') OR instr(target, 'cd ')) ORDER BY actions.id`,
    id,
  );
  const departed = new Set<number>();
  return commands.filter(({ session, cwd, branch, target }) => {
    const folders = Array.from(target.matchAll(OTHER_FOLDER), ([, path = '']) => path.replaceAll(/^["']|["']$/g, ''));
    const leaves = folders.some((folder) => foldPath(folder) !== foldPath(cwd));
    // A session on no branch may be in a folder of several repositories, and its shell stays in the one it entered.
    if (leaves && (branch ?? 'HEAD') === 'HEAD') departed.add(session);
    return !leaves && !departed.has(session) && /\b(git|gh) /.test(target) && !OTHER_REPOSITORY.test(target);
  });
}

function listTellingFiles({ db }: App, { id }: Project): string[] {
  const touched = db.all<{ cwd: string; target: string }>(
    `SELECT DISTINCT cwd, target FROM sessions JOIN actions ON session_id = sessions.id
     WHERE sessions.project_id = ? AND kind IN ('read', 'edit') AND failed IS NOT 1`,
    id,
  );
  return touched
    .map(({ cwd, target }) => toProjectPath(target, [cwd]))
    .filter((path) => !isOutsideProject(path) && !/^\.|\/\.|node_modules\/|\.config\.\w+$|components\/ui\//.test(path))
    .filter((path) => !COMMON_FILES.has(posix.basename(path).replace(/\..*/, '').toLowerCase()));
}
