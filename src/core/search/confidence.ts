// Something is always nearest to a query, so the score alone cannot say whether anything was found.
import { type Candidate, measureBrevity } from './candidates.ts';

/** Of the query's weight: how much makes stray characters a match, and how much makes any match a sure one. */
const SHARE = { least: 0.5, sure: 0.35 };
/** Meaning alone makes a hit from `least` on, provided that the nearest entry of all reaches `onTopic`. */
const SIMILARITY = { least: 0.15, onTopic: 0.22, sure: 0.35 };

/** Those that there is any ground to show. */
export function keepPlausible(candidates: Candidate[]): Candidate[] {
  const isOnTopic = candidates.some(({ similarity = -1 }) => similarity >= SIMILARITY.onTopic);
  // A bare "ok" or "1" is near every query.
  const isNear = ({ shelf, id, similarity = -1 }: Candidate): boolean =>
    isOnTopic && similarity >= SIMILARITY.least && (shelf.kind === 'memory' || shelf.facts.length(id) > 1);
  return candidates.filter(
    (one) => one.ground !== undefined || one.holdsWord || one.share >= SHARE.least || isNear(one),
  );
}

export function isWeak(candidate: Candidate): boolean {
  const { shelf, similarity = -1, ground, measures } = candidate;
  if (ground === 'date' || ground === 'symbols' || measures.names) return false;
  // In a long memory, words count only where they stand together.
  const isDocument = shelf.kind === 'memory' && measureBrevity(candidate) < 1 && !measures.complete;
  const share = candidate.share * (isDocument ? (measures.passage ?? 0) / (measures.coverage || 1) : 1);
  // Each kind of evidence may make up for some of the other.
  return share / SHARE.sure + Math.max(0, similarity - SIMILARITY.least) / (SIMILARITY.sure - SIMILARITY.least) < 1;
}
