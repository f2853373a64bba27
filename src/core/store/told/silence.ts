// Lines that the user has silenced. Only their hashes are kept, so that a purge has nothing to find here.
import { hashText } from '../../base/hash.ts';
import type { Db } from '../db/db.ts';

export function setSilenced(db: Db, line: string, isSilenced: boolean): void {
  const sql = isSilenced
    ? 'INSERT OR IGNORE INTO silenced_lines VALUES (?)'
    : 'DELETE FROM silenced_lines WHERE hash = ?';
  db.run(sql, hashLine(line));
}

/** One statement comes under several headers, and the line that names a session changes with the session's age. */
function hashLine(line: string): string {
  const session = /^Session \S+ \([^)]*\)/.exec(line)?.[0];
  return hashText(session ?? line.replace(/^- (?:\(\d{4}-[^“)]*(?:“.*?”)?\)|Decided:) /, '- '));
}

/** Makes a test of whether a line is silenced. */
export function loadSilenced(db: Db): (line: string) => boolean {
  const hashes = new Set(db.column<string>('SELECT hash FROM silenced_lines'));
  return (line) => hashes.size > 0 && hashes.has(hashLine(line));
}

/** Whether a line says something by itself, unlike a heading or aml's tag. */
export const isStatement = (line: string): boolean => /^- |^(?!## |<\/?[\w-]+>$).*[^:\s]$/.test(line);

/** Takes the silenced lines out of a text for an agent, with the headings that then have nothing under them. */
export function dropSilenced(db: Db, text: string): string {
  const isSilenced = loadSilenced(db);
  const lines = text.split('\n');
  if (!lines.some(isSilenced)) return text;
  const kept = lines
    .filter((line) => !isSilenced(line))
    .filter((line, at, all) => isStatement(line) || !/^## |:$/.test(line) || isStatement(all[at + 1] ?? ''));
  return kept.some(isStatement) ? kept.join('\n') : '';
}
