import type { App } from '../app.ts';
import { type PostingList, readPostings } from '../text-index/postings.ts';
import type { Shelf } from './shelves.ts';

/** A term of the query, with the entries that hold it. */
export interface Term {
  text: string;
  /** What its kind is worth, from 0 to 1. */
  strength: number;
  /** That, times its rarity. */
  weight: number;
  /** One array of lists for each shelf. */
  postings: PostingList[][];
  /** About how many entries hold it. */
  holders: number;
}

/** Most lists are shorter than this, and are whole after one read. */
const PROBE = 1500;
/** What a search may read in all, so that its cost does not grow with the history. */
const POSTINGS_BUDGET = 60_000;
const MAX_TERMS = 400;
/** In a store of a few entries every word would seem common. */
const FEWEST_ENTRIES = 50;

export function rarity(holders: number, among: number): number {
  return Math.log(1 + (Math.max(among, holders, FEWEST_ENTRIES) - holders + 0.5) / (holders + 0.5));
}

/** Reads the rarest terms first. Past the budget, the commonest are read only for the newest entries. */
export function readTerms(
  { db }: App,
  shelves: Shelf[],
  strengths: ReadonlyMap<string, number>,
  budget = POSTINGS_BUDGET,
): Term[] {
  const entries = shelves.reduce((sum, shelf) => sum + shelf.entries, 0);
  const terms = [...strengths]
    .sort((a, b) => b[1] - a[1])
    .slice(0, MAX_TERMS)
    .map(([text, strength]): Term => {
      const postings = shelves.map((shelf) => readPostings(db, shelf, text, PROBE));
      const holders = shelves.reduce((sum, shelf, index) => sum + estimateHolders(shelf, postings[index] ?? []), 0);
      return { text, strength, postings, holders, weight: strength * rarity(holders, entries) };
    });

  let left = budget;
  for (const term of terms.toSorted((a, b) => b.weight / b.holders - a.weight / a.holders)) {
    if (term.holders > left || !term.postings.flat().some(({ ids }) => ids.length === PROBE)) continue;
    term.postings = shelves.map((shelf) => readPostings(db, shelf, term.text));
    term.holders = term.postings.flat().reduce((sum, { ids }) => sum + ids.length, 0);
    term.weight = term.strength * rarity(term.holders, entries);
    left -= term.holders;
  }
  return terms;
}

/** A list that was cut short is taken to go on as densely as it began. */
function estimateHolders(shelf: Shelf, lists: PostingList[]): number {
  const estimate = lists.reduce((sum, { ids }) => {
    if (ids.length < PROBE) return sum + ids.length;
    const span = (ids[0] as number) - (ids.at(-1) as number) + 1;
    return sum + Math.max(PROBE, (PROBE * shelf.entries) / span);
  }, 0);
  return Math.min(estimate, shelf.entries);
}
