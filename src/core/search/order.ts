// The last word on the order, after each candidate has been scored by itself.
import type { Candidate } from './candidates.ts';
import type { Weights } from './weights.ts';

/** How far a session's first, second, … hit drops. Never so far that a mere likeness passes an exact name. */
const CROWDING = [0, 0, 0, 0.3, 1, 3, 10];
const REPEAT_DROP = 3;
const POINTS_PER_FACTOR = 1.7;

export function sortByScore(candidates: Candidate[]): Candidate[] {
  const timeOf = ({ shelf, id }: Candidate): number => shelf.facts.time(id);
  return candidates.sort((a, b) => b.score - a.score || timeOf(b) - timeOf(a) || b.id - a.id);
}

/** The first `count` of each session. Memories belong to none. */
export function limitPerSession(sorted: Candidate[], count: number): Candidate[] {
  const counts = new Map<number, number>();
  return sorted.filter(({ session }) => {
    counts.set(session, (counts.get(session) ?? 0) + 1);
    return session === 0 || (counts.get(session) as number) <= count;
  });
}

/** Each session's best hit, raised by its other matches as if their odds were added up. */
export function pickBestOfSessions(sorted: Candidate[], weights: Weights): Candidate[] {
  const best = limitPerSession(sorted, 1);
  for (const candidate of best.filter(({ session }) => session !== 0)) {
    const all = sorted.filter(({ session }) => session === candidate.session);
    const odds = all.reduce((sum, { score }) => sum + Math.exp((score - candidate.score) / POINTS_PER_FACTOR), 0);
    candidate.measures.otherMatches = POINTS_PER_FACTOR * Math.log(odds);
    candidate.score += weights.otherMatches * candidate.measures.otherMatches;
  }
  return best;
}

/** Each further hit of a session must be clearly better than another session's to come before it. */
export function spreadSessions(sorted: Candidate[]): void {
  const counts = new Map<number, number>();
  for (const candidate of sorted) {
    const count = (counts.get(candidate.session) ?? 0) + 1;
    counts.set(candidate.session, count);
    if (candidate.session === 0) continue;
    candidate.measures.crowding = CROWDING[Math.min(count, CROWDING.length) - 1] as number;
    candidate.score -= candidate.measures.crowding;
  }
}

/** The same prompt or output in ten sessions would fill the list, and tell no more than its first hit does. */
export function demoteRepeats(sorted: Candidate[]): void {
  const seen = new Set<string | undefined>();
  for (const candidate of sorted.filter(({ session }) => session !== 0)) {
    if (seen.has(candidate.text)) {
      candidate.measures.crowding = (candidate.measures.crowding ?? 0) + REPEAT_DROP;
      candidate.score -= REPEAT_DROP;
    }
    seen.add(candidate.text);
  }
}
