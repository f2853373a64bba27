// Something is always nearest to a query, so the score alone cannot say whether anything was found.
import type { Candidate } from './candidates.ts';

/** Of the query's weight: how much makes stray characters a match, and how much makes any match a sure one. */
const SHARE = { least: 0.5, sure: 0.35 };
/** Meaning alone makes a hit from `least` on, provided that the nearest entry of all reaches `onTopic`. */
const SIMILARITY = { least: 0.15, onTopic: 0.22, sure: 0.35 };

/** Those that there is any ground to show. */
export function keepPlausible(candidates: Candidate[]): Candidate[] {
  const isOnTopic = candidates.some(({ similarity = -1 }) => similarity >= SIMILARITY.onTopic);
  return candidates.filter(
    ({ share, holdsWord, similarity = -1, ground }) =>
      ground !== undefined || holdsWord || share >= SHARE.least || (isOnTopic && similarity >= SIMILARITY.least),
  );
}

export function isWeak({ share, similarity = -1, ground, measures }: Candidate): boolean {
  if (ground === 'date' || measures.names) return false;
  // Each kind of evidence may make up for some of the other.
  return share / SHARE.sure + Math.max(0, similarity - SIMILARITY.least) / (SIMILARITY.sure - SIMILARITY.least) < 1;
}
