// What `blame` was asked about: a file, lines of one, or a folder.
import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { type Environment, resolvePath } from '../../base/environment.ts';
import { UsageError } from '../../base/errors.ts';
import { isOutsideProject, toProjectPath } from '../../store/history/paths.ts';
import { findCheckout } from '../../store/projects/git.ts';
import { type LineOrigin, type Lines, listFilesEndingIn, traceLines } from './file-commits.ts';

export interface BlameSubject {
  /** Without the lines. */
  name: string;
  isFolder: boolean;
  /** The work tree that it lies in. */
  worktree: string | undefined;
  lines?: Lines;
  /** Set where git can tell where the lines come from, the latest first. */
  origins?: LineOrigin[];
  /** Tests a recorded path, which is given both from its project's top and as it was written. */
  matches(path: string, recorded: string): boolean;
}

/** Matches a line or a range after a path, as compilers, git and links to code write them. A column is dropped. */
const LINES = /^(.+?)(?::|#L)(\d{1,9})(?:[-,]L?(\d{1,9})|:\d+)?:?$/;
const FILES_NAMED = 5;

export function readSubject(env: Environment, written: string): BlameSubject {
  const whole = written.trim();
  if (!whole) throw new UsageError('The file name is empty.', 'Give a path, such as src/db.ts.');
  const { name, lines } = splitLines(env, whole);
  const absolute = lines ? completePath(env, name) : resolvePath(env, name);
  const worktree = findCheckout(absolute, env.userHome)?.worktree;
  const stats = existsSync(absolute) ? statSync(absolute) : undefined;
  const inner = toProjectPath(absolute, [worktree]);
  const isExact = worktree !== undefined && stats !== undefined;
  const ending = (worktree && (isExact || isOutsideProject(name)) ? inner : toProjectPath(name, [])).replace(/\/$/, '');
  const isFolder = stats ? stats.isDirectory() : /[/\\]$/.test(name);
  if (lines && isFolder)
    throw new UsageError(`${name} is a folder, and has no lines.`, 'Give the folder alone, or a file.');
  const origins = lines && isExact ? traceLines(env, worktree, inner, lines) : undefined;
  // What exists matches itself in any worktree or clone, and any other text matches as the end of a path.
  // A path outside its session's project may be this one in a worktree.
  const isLoose = (path: string): boolean => !isExact || (ending.includes('/') && isOutsideProject(path));
  const toSlashes = (path: string): string => path.replaceAll('\\', '/');
  const matchesFile = (path: string, recorded: string): boolean =>
    [absolute, name].includes(recorded) ||
    path === ending ||
    (origins ?? []).some((origin) => origin.path === path) ||
    (isLoose(path) && toSlashes(recorded).endsWith(`/${ending}`));
  const matchesFolder = (path: string, recorded: string): boolean =>
    toSlashes(recorded).startsWith(`${toSlashes(absolute)}/`) ||
    (ending === '' ? !isOutsideProject(path) : path.startsWith(`${ending}/`)) ||
    (ending !== '' && isLoose(path) && `/${toSlashes(path)}`.includes(`/${ending}/`));
  return { name, isFolder, worktree, lines, origins, matches: isFolder ? matchesFolder : matchesFile };
}

function splitLines(env: Environment, whole: string): { name: string; lines?: Lines } {
  if (existsSync(resolvePath(env, whole))) return { name: whole };
  const [, name, from, to = from] = LINES.exec(whole) ?? [];
  if (name && Number(from) <= Number(to)) return { name, lines: [Number(from), Number(to)] };
  const file = name ?? /^(.{2,}?)[:#]/.exec(whole)?.[1];
  if (file && (name || existsSync(resolvePath(env, file))))
    throw new UsageError(`"${whole.slice(file.length)}" names no lines.`, `Write ${file}:12, or ${file}:12-20.`);
  return { name: whole };
}

/** Lines belong to one file, so the end of a path must be that of just one. */
function completePath(env: Environment, name: string): string {
  const absolute = resolvePath(env, name);
  const worktree = existsSync(absolute) ? undefined : findCheckout(absolute, env.userHome)?.worktree;
  if (!worktree) return absolute;
  const ending = toProjectPath(name, []);
  const files = listFilesEndingIn(env, worktree, ending);
  const file = files.length === 1 ? files[0] : files.find((one) => one === ending);
  if (file) return join(worktree, file);
  if (files.length === 0) return absolute;
  throw new UsageError(`${files.length} files end in ${name}.`, `Name one: ${files.slice(0, FILES_NAMED).join(', ')}`);
}
