import type { App } from '../app.ts';
import { compareWithStored } from '../vectors/codec.ts';
import { type Cosines, compareEntries, findNearestMessages } from '../vectors/nearest.ts';
import type { VectorSpace } from '../vectors/vector-store.ts';
import { type Candidate, findNeighbour } from './candidates.ts';
import { listEntries, type Shelf } from './shelves.ts';

export interface Meaning {
  vector: Float32Array;
  space: VectorSpace;
  /** Vectors of new memories, which could not be saved because the store was locked. */
  unsaved: ReadonlyMap<number, Buffer>;
}

/** The query's cosines with the nearest entries of each shelf. */
export type Nearness = Map<Shelf, Cosines>;

/** What a turn's missing neighbour counts as, below the turn's own similarity. */
const NO_NEIGHBOUR = 0.1;

/** From 0 for unrelated texts to 1 for the same, whatever the model. */
export function toSimilarity(cosine: number, { baseline }: VectorSpace): number {
  return (cosine - baseline) / Math.max(1 - baseline, 0.01);
}

export function findNearness(app: App, { vector, unsaved }: Meaning, shelves: Shelf[]): Nearness {
  const nearness: Nearness = new Map();
  for (const shelf of shelves) {
    if (shelf.kind === 'message') {
      const among = shelf.projects && listEntries(app, shelf);
      const wanted = shelf.isFiltered ? shelf.admits : undefined;
      nearness.set(shelf, findNearestMessages(app.db, vector, { among, wanted }));
    } else if (shelf.kind === 'memory') {
      const ids = listEntries(app, shelf);
      const cosines = compareEntries(app.db, 'memory', vector, ids);
      for (const [id, data] of unsaved) if (ids.includes(id)) cosines.set(id, compareWithStored(vector, data));
      nearness.set(shelf, cosines);
    }
  }
  return nearness;
}

/** Returns the similarity of each candidate that has a vector. */
export function measureMeaning(
  app: App,
  { vector, space }: Meaning,
  nearness: Nearness,
  candidates: Candidate[],
): Map<Candidate, number> {
  const bestOfSession = new Map<number, number>();
  for (const [shelf, cosines] of nearness) {
    if (shelf.kind !== 'message') continue;
    const around = candidates.flatMap(({ shelf: own, id }) => (own === shelf ? [id - 1, id, id + 1] : []));
    const unknown = around.filter((id) => !cosines.has(id));
    for (const [id, cosine] of compareEntries(app.db, 'message', vector, unknown)) cosines.set(id, cosine);
    for (const [id, cosine] of cosines) {
      const session = shelf.facts.session(id);
      bestOfSession.set(session, Math.max(bestOfSession.get(session) ?? -1, cosine));
    }
  }
  const scale = (cosine: number | undefined) => (cosine === undefined ? undefined : toSimilarity(cosine, space));
  const lookUp = (shelf: Shelf, id: number | undefined) => scale(nearness.get(shelf)?.get(id ?? 0));

  const known = new Map<Candidate, number>();
  for (const candidate of candidates) {
    const similarity = lookUp(candidate.shelf, candidate.id);
    if (similarity !== undefined) known.set(candidate, similarity);
  }
  const sorted = [...known.values()].sort((a, b) => a - b);
  const [usual = 0, best = 0] = [sorted[sorted.length >> 1], sorted.at(-1)];

  for (const candidate of candidates) {
    const { shelf, id, session, share } = candidate;
    // An action, or a message that `embed` has not reached, is taken to be as near as its words suggest.
    const similarity = known.get(candidate) ?? usual + share * (best - usual);
    const beside = (turns: number) => lookUp(shelf, findNeighbour(shelf, id, turns)) ?? similarity - NO_NEIGHBOUR;
    Object.assign(candidate.measures, {
      similarity,
      similarityBefore: beside(-1),
      similarityAfter: beside(1),
      sessionSimilarity: Math.max(similarity, scale(bestOfSession.get(session)) ?? -1),
    });
  }
  return known;
}
