import { posix, win32 } from 'node:path';
import type { Db } from '../db/db.ts';

const ADDED_WORKTREE = /\bworktree add(?: +(?:-[bB] +\S+|-\S+))* +["']?([^\s"';&|]+)/g;

/** The folders that a command line adds as worktrees. `cwd` may be another system's. */
export function findAddedWorktrees(line: string, cwd: string): string[] {
  const { isAbsolute, join } = /^[A-Za-z]:/.test(cwd) ? win32 : posix;
  return [...line.matchAll(ADDED_WORKTREE)].map(([, path = '']) =>
    isAbsolute(path) || path.startsWith('~') ? path : join(cwd, path),
  );
}

/** The worktrees that a session made, in which it may then have worked. */
export function listOwnWorktrees(db: Db, { id, cwd }: { id: number; cwd: string | null }): string[] {
  const sql = `SELECT target FROM actions
               WHERE session_id = ? AND kind = 'command' AND failed IS NOT 1 AND instr(target, 'worktree add')`;
  return cwd ? db.column<string>(sql, id).flatMap((line) => findAddedWorktrees(line, cwd)) : [];
}
