import type { Db } from '../store/db.ts';
import { BLOCK_SIZE } from '../store/schema/vectors.ts';
import { compareWithStored } from './codec.ts';
import { createScanner } from './sketch.ts';
import { readBlock, type VectorKind } from './vector-store.ts';

/** Cosines by entry id. */
export type Cosines = Map<number, number>;

export interface NearestOptions {
  /** Keeps the scan to the blocks that hold these ids, and to them. */
  among?: number[];
  wanted?: (id: number) => boolean;
}

/** How many of the sketches' best guesses are compared exactly. */
const SHORTLIST = 1500;

/** The exact cosines of the messages nearest to the query: of all that are wanted, where those are few. */
export function findNearestMessages(db: Db, query: Float32Array, { among, wanted }: NearestOptions = {}): Cosines {
  if (among && among.length <= SHORTLIST)
    return compareEntries(db, 'message', query, wanted ? among.filter(wanted) : among);
  const members = among && new Set(among);
  const isWanted = members ? (id: number) => members.has(id) && (!wanted || wanted(id)) : wanted;
  const blocks = among
    ? new Set(among.map((id) => Math.floor(id / BLOCK_SIZE)))
    : db.column<number>('SELECT block FROM vector_blocks');

  const shortlist = new Shortlist();
  const offer = shortlist.offer.bind(shortlist);
  const scan = createScanner(query, isWanted);
  for (const block of blocks) {
    const sketch = db.value<Buffer | null>('SELECT sketch FROM vector_blocks WHERE block = ?', block);
    if (sketch) {
      scan(sketch, offer);
      continue;
    }
    for (const { id, data } of readBlock(db, block))
      if (!isWanted || isWanted(id)) offer(id, compareWithStored(query, data));
  }
  return compareEntries(db, 'message', query, shortlist.best());
}

/** Entries that have no vector yet are left out. */
export function compareEntries(db: Db, kind: VectorKind, query: Float32Array, ids: number[]): Cosines {
  const sql = `SELECT id, data FROM ${kind}_vectors WHERE id IN (SELECT value FROM json_each(?))`;
  const rows = db.all<{ id: number; data: Buffer }>(sql, JSON.stringify(ids));
  return new Map(rows.map(({ id, data }) => [id, compareWithStored(query, data)]));
}

/** Keeps the best of a stream. Nearly every offer ends at the first comparison. */
class Shortlist {
  readonly #ids = new Uint32Array(2 * SHORTLIST);
  readonly #scores = new Float64Array(2 * SHORTLIST);
  #length = 0;
  #bar = Number.NEGATIVE_INFINITY;

  offer(id: number, score: number): void {
    if (score <= this.#bar) return;
    this.#ids[this.#length] = id;
    this.#scores[this.#length++] = score;
    if (this.#length === this.#ids.length) this.#dropWorst();
  }

  best(): number[] {
    if (this.#length > SHORTLIST) this.#dropWorst();
    return [...this.#ids.subarray(0, this.#length)];
  }

  #dropWorst(): void {
    this.#bar = this.#scores.slice(0, this.#length).sort()[this.#length - SHORTLIST] as number;
    let kept = 0;
    // Ties at the bar may stay, but never so many that no room is won.
    let ties = SHORTLIST >> 1;
    for (let index = 0; index < this.#length; index++) {
      const score = this.#scores[index] as number;
      if (score < this.#bar || (score === this.#bar && ties-- <= 0)) continue;
      this.#ids[kept] = this.#ids[index] as number;
      this.#scores[kept++] = score;
    }
    this.#length = kept;
  }
}
