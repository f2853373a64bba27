import type { App } from '../app.ts';
import { type FactTable, VOICE, type Voice } from '../text-index/facts.ts';
import { findEntriesWithAll, type IndexScope, readPostings, readTotals } from '../text-index/postings.ts';
import type { Ranked } from './hits.ts';
import type { Query } from './query.ts';

const K1 = 1.2;
const B = 0.6;

/** Talk outranks tool output, and what the person typed outranks the rest of the talk. */
const VOICE_WEIGHTS: Record<Voice, number> = {
  [VOICE.none]: 0,
  [VOICE.memory]: 1.3,
  [VOICE.user]: 1,
  [VOICE.assistant]: 0.9,
  [VOICE.summary]: 0.7,
  [VOICE.subagent]: 0.7,
  [VOICE.action]: 0.4,
};

/** One kind of entry as a search sees it. */
export interface Shelf extends IndexScope {
  facts: FactTable;
  /** Whether the entry passes the search's filters. */
  admits(id: number): boolean;
}

/** BM25 over all shelves as one collection, best first. */
export function rankByKeywords({ db }: App, shelves: Shelf[], query: Query): Ranked[] {
  const totals = shelves.map((shelf) => readTotals(db, shelf));
  const entries = totals.reduce((sum, total) => sum + total.entries, 0);
  const averageLength = totals.reduce((sum, total) => sum + total.length, 0) / entries || 1;
  const scores = shelves.map(() => new Map<number, number>());
  for (const [term, weight] of query.terms) {
    const postings = shelves.map((shelf) => readPostings(db, shelf, term));
    const holders = postings.flat().reduce((sum, { ids }) => sum + ids.length, 0);
    const rarity = weight * Math.log(1 + (entries - holders + 0.5) / (holders + 0.5));
    shelves.forEach(({ facts }, index) => {
      const score = scores[index] as Map<number, number>;
      for (const { count, ids } of postings[index] ?? []) {
        for (const id of ids) {
          const saturation = K1 * (1 - B + (B * facts.length(id)) / averageLength);
          score.set(id, (score.get(id) ?? 0) + (rarity * count * (K1 + 1)) / (count + saturation));
        }
      }
    });
  }
  const phraseTerms = query.phrases.flatMap(({ terms }) => terms);
  const ranked = shelves.flatMap((shelf, index) => {
    const score = scores[index] as Map<number, number>;
    const ids = phraseTerms.length > 0 ? findEntriesWithAll(db, shelf, phraseTerms) : [...score.keys()];
    const weigh = (id: number): number => (score.get(id) ?? 0) * VOICE_WEIGHTS[shelf.facts.voice(id)];
    return ids.filter(shelf.admits).map((id) => ({ kind: shelf.kind, id, score: weigh(id) }));
  });
  return ranked.sort((a, b) => b.score - a.score || b.id - a.id);
}
