import type { App } from '../app.ts';
import type { Db } from '../store/db.ts';
import { type PostingList, readPostings } from '../text-index/postings.ts';
import type { Shelf } from './shelves.ts';
import { listForms } from './word-forms.ts';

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
const LARGE_PROJECT = 0.15;
const MAX_TERMS = 400;
/** In a store of a few entries every word would seem common. */
const FEWEST_ENTRIES = 50;

export function rarity(holders: number, among: number, fewest = FEWEST_ENTRIES): number {
  return Math.log(1 + (Math.max(among, holders, fewest) - holders + 0.5) / (holders + 0.5));
}

/** Reads the rarest terms first. Past the budget, the commonest are read only for the newest entries. */
export function readTerms(
  { db }: App,
  shelves: Shelf[],
  strengths: ReadonlyMap<string, number>,
  budget = POSTINGS_BUDGET,
): Term[] {
  const entries = shelves.reduce((sum, shelf) => sum + shelf.entries, 0);
  const read = (text: string, strength: number, newest?: number) => {
    const readings = shelves.map((shelf) => readShelf(db, shelf, text, newest));
    const holders = readings.reduce((sum, reading) => sum + reading.holders, 0);
    const term = { text, strength, holders, postings: readings.map(({ lists }) => lists) };
    const unread = readings.reduce((sum, reading) => sum + reading.unread, 0);
    return { term: { ...term, weight: strength * rarity(holders, entries) }, unread };
  };
  const strongest = [...strengths].sort((a, b) => b[1] - a[1]).slice(0, MAX_TERMS);
  const probes = strongest.map(([text, strength]) => read(text, strength, PROBE));

  let left = budget;
  for (const probe of probes.toSorted((a, b) => a.unread / a.term.weight - b.unread / b.term.weight)) {
    if (probe.unread === 0 || probe.unread > left) continue;
    left -= probe.unread;
    probe.term = read(probe.term.text, probe.term.strength).term;
  }
  return probes.map(({ term }) => term);
}

function readShelf(db: Db, shelf: Shelf, term: string, newest: number | undefined) {
  const { kind, projects, facts } = shelf;
  // FTS5 walks a project's whole list for each term. For a large project it is cheaper to sift the term's list here.
  const sifts = projects !== undefined && shelf.entries > shelf.entriesOfAllProjects * LARGE_PROJECT;
  const among = sifts || !projects ? shelf.entriesOfAllProjects : shelf.entries;
  let [holders, unread] = [0, 0];
  const lists = readPostings(db, sifts ? { kind } : shelf, listForms(term), newest).map(({ count, ids }) => {
    const kept = sifts ? ids.filter((id) => projects.includes(facts.project(id))) : ids;
    // A list that was cut short is taken to go on as densely as it began.
    const span = (ids[0] as number) - (ids.at(-1) as number) + 1;
    const whole = ids.length === newest ? Math.max(newest + 1, (newest * among) / span) : 0;
    holders += whole ? Math.max(kept.length, (whole * shelf.entries) / among) : kept.length;
    unread += whole;
    return { count, ids: kept };
  });
  return { lists, holders: Math.min(holders, shelf.entries), unread };
}
