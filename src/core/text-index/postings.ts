import type { Db } from '../store/db.ts';
import { type EntryKind, FREQUENCY_STEPS, toProjectToken, toToken } from './terms.ts';

/** The entries that hold a term about `count` times, by ascending id. */
export interface PostingList {
  count: number;
  ids: number[];
}

export interface IndexScope {
  kind: EntryKind;
  /** Row ids of projects, with 0 for global entries; all when absent. */
  projects?: number[];
}

/** The one place where text becomes FTS5 syntax. */
const quote = (token: string): string => `"${token.replaceAll('"', '""')}"`;
const anyOf = (tokens: string[]): string => `(${tokens.map(quote).join(' OR ')})`;

function matchIds(db: Db, { kind, projects }: IndexScope, expression: string): number[] {
  const scoped = projects ? `${expression} AND ${anyOf(projects.map(toProjectToken))}` : expression;
  // One JSON text crosses into JavaScript many times faster than a row for each id.
  const sql = `SELECT json_group_array(rowid) FROM ${kind}_terms WHERE ${kind}_terms MATCH ?`;
  return JSON.parse(db.value<string>(sql, scoped) ?? '[]');
}

export function readPostings(db: Db, scope: IndexScope, term: string): PostingList[] {
  return FREQUENCY_STEPS.map((count) => ({ count, ids: matchIds(db, scope, quote(toToken(term, count))) }));
}

export function findEntriesWithAll(db: Db, scope: IndexScope, terms: string[]): number[] {
  const clauses = terms.map((term) => anyOf(FREQUENCY_STEPS.map((count) => toToken(term, count))));
  return clauses.length > 0 ? matchIds(db, scope, clauses.join(' AND ')) : [];
}

/** How many entries the scope holds, and their length together. */
export function readTotals(db: Db, { kind, projects }: IndexScope): { entries: number; length: number } {
  return db.get(
    `SELECT total(entries) AS entries, total(length) AS length FROM index_totals
     WHERE kind = :kind AND (:projects IS NULL OR project_id IN (SELECT value FROM json_each(:projects)))`,
    { kind, projects: projects ? JSON.stringify(projects) : null },
  ) as { entries: number; length: number };
}
