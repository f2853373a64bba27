import type { Shelf } from './shelves.ts';
import type { Measures } from './weights.ts';

/** An entry that may become a hit, and what is known of it so far. */
export interface Candidate {
  shelf: Shelf;
  id: number;
  /** 0 for a memory. */
  session: number;
  measures: Measures;
  /** The share of the query's weight that it holds, from 0 to 1. */
  share: number;
  /** Whether it holds a whole word or a pair of characters, rather than stray characters alone. */
  holdsWord: boolean;
  /** Undefined where it has no vector. */
  similarity?: number;
  /** Why it is a candidate, if not for its own words or meaning. */
  ground?: 'answer' | 'date' | 'graph';
  score: number;
}

export class Candidates {
  readonly #byShelf = new Map<Shelf, Map<number, Candidate>>();

  add(shelf: Shelf, id: number): Candidate {
    const known = this.on(shelf);
    const session = shelf.facts.session(id);
    const candidate = known.get(id) ?? { shelf, id, session, measures: {}, share: 0, holdsWord: false, score: 0 };
    known.set(id, candidate);
    return candidate;
  }

  on(shelf: Shelf): Map<number, Candidate> {
    const known = this.#byShelf.get(shelf) ?? new Map();
    this.#byShelf.set(shelf, known);
    return known;
  }

  all(): Candidate[] {
    return [...this.#byShelf.values()].flatMap((known) => [...known.values()]);
  }
}

/** The message so many turns away, if it is of the same session. */
export function findNeighbour({ kind, facts }: Shelf, id: number, turns: number): number | undefined {
  const other = id + turns;
  return kind === 'message' && other > 0 && facts.session(other) === facts.session(id) ? other : undefined;
}

/** Yields ids by falling score, and sorts no more than is taken. It reorders `ids`. */
export function* bestFirst(ids: number[], scoreOf: (id: number) => number): Generator<number> {
  const scores = Float64Array.from(ids, scoreOf);
  // Of equals the later entry comes first.
  const beats = (a: number, b: number): boolean =>
    scores[a] === scores[b] ? (ids[a] as number) > (ids[b] as number) : (scores[a] as number) > (scores[b] as number);
  const swap = (a: number, b: number): void => {
    const id = ids[a] as number;
    const score = scores[a] as number;
    ids[a] = ids[b] as number;
    scores[a] = scores[b] as number;
    ids[b] = id;
    scores[b] = score;
  };
  const sink = (from: number, size: number): void => {
    for (let at = from, child = 2 * at + 1; child < size; at = child, child = 2 * at + 1) {
      if (child + 1 < size && beats(child + 1, child)) child++;
      if (!beats(child, at)) return;
      swap(at, child);
    }
  };
  for (let at = (ids.length >> 1) - 1; at >= 0; at--) sink(at, ids.length);
  for (let size = ids.length - 1; size >= 0; size--) {
    yield ids[0] as number;
    swap(0, size);
    sink(0, size);
  }
}
