// Gathers the remarks that make one point, however they are worded, and judges how well each point is supported.
import { type Claim, readClaim } from '../../base/text/claims/claim.ts';
import { chooseRivals, compareClaims, isNumber } from '../../base/text/claims/compare.ts';
import type { Segmenter } from '../../base/text/segmenter.ts';
import { isPassing, isStatus, restrains } from './cues.ts';
import { chooseCandidates, measureRecurrence, UNRELATED } from './features.ts';
import type { Prompt, Remark } from './remarks.ts';
import { type Scores, scoreRemark } from './score.ts';
import { foldSpan } from './sentences.ts';
import { Comparer, type Neighbour } from './similarity.ts';
import { isOfKnownPractice } from './wording.ts';

export type ScoredRemark<Source extends Prompt = Prompt> = Remark<Source> & Scores;

export interface Point<Source extends Prompt = Prompt> {
  /** The remark that states it best. */
  seed: ScoredRemark<Source>;
  /** One from each prompt that makes the point, the seed first. */
  remarks: ScoredRemark<Source>[];
  /** Whether it comes back so plainly, in so many sessions, that it may be learnt without asking. */
  isHabit: boolean;
  /** Whether it is near enough to that for a rule to stay, so that none comes and goes from night to night. */
  isStillHabit: boolean;
  /** From 0 to 1: how likely the person is to want it kept. */
  worth: number;
}

/** The similarity from which a remark joins a point. One that is explicit itself would lose more by joining wrongly. */
const JOINS_FROM = 0.6;
const EXPLICIT_JOINS_FROM = 0.8;
/** A seed this near to an earlier one, or this surely of its practice, would only make its twin. */
const TWIN_FROM = 0.55;
const TWIN_PRACTICE_FROM = 0.3;
/**
 * A habit needs a seed this sure, and scores of this sum over its sessions. Words alone mislead more often than
 * meaning does, and a point of no known practice is most often a task that came back.
 */
const HABIT_FROM = {
  byMeaning: { seed: 0.5, support: 1 },
  byWords: { seed: 0.55, support: 1.3 },
  unknown: { seed: 0.55, support: 2.4 },
};
/** "Commit this" comes back most of all, so a habit's remarks must also read as lasting, on average. */
const HABIT_LASTING_FROM = 0.45;
const STAYS_FROM = 0.9;
const SEED_FROM = 0.2;
/** Far more than are ever learnt or proposed, apart from explicit ones. */
const MOST_POINTS = 200;

/** The points that one person's remarks make, the likeliest first. */
export class PointFinder<Source extends Prompt> {
  readonly comparer: Comparer;
  readonly candidates: ScoredRemark<Source>[];
  readonly #neighbours: Map<Remark, Neighbour[]>;
  readonly #segmenter: Segmenter;
  readonly #claims = new Map<string, Claim>();
  readonly #taken = new Map<Source, Remark[]>();

  constructor(remarks: Remark<Source>[], segmenter: Segmenter) {
    this.#segmenter = segmenter;
    this.comparer = new Comparer(remarks);
    const candidates = chooseCandidates(remarks);
    const neighbours = this.comparer.findNeighbours(candidates, UNRELATED);
    this.candidates = candidates.map((remark, index) => ({
      ...remark,
      ...scoreRemark(remark, measureRecurrence(remark, neighbours[index] ?? [], candidates)),
    }));
    this.#neighbours = new Map(this.candidates.map((remark, index) => [remark, neighbours[index] ?? []]));
  }

  find(): Point<Source>[] {
    const points: Point<Source>[] = [];
    // Of equals the latest leads, since its wording is the most likely still to hold.
    const seeds = this.candidates
      .filter(canSeed)
      .reverse()
      .sort((a, b) => rateSeed(b) - rateSeed(a));
    for (const seed of seeds) {
      if (!seed.isExplicit && points.length >= MOST_POINTS) break;
      if (!this.#isFree(seed)) continue;
      const remarks = this.#gather(seed);
      if (seed.isExplicit || !points.some((point) => this.#areTwins(point.seed, seed)))
        points.push(toPoint(seed, remarks));
    }
    return points;
  }

  /** Whether two remarks say the same, as far as can be told. */
  areSame(a: Remark, b: Remark): boolean {
    const similarity = this.comparer.compareAsPoints(a, b);
    if (similarity < JOINS_FROM) return false;
    const relation = compareClaims(this.claimOf(a), this.claimOf(b));
    if (relation) return relation === 'duplicate';
    if (!b.isExplicit) return !(a.cue || b.cue) || !this.#differInSense(a, b);
    return similarity >= EXPLICIT_JOINS_FROM && !this.#differInSense(a, b);
  }

  /** Whether a memory's text already makes a seed's point. */
  holds(text: Remark, seed: Remark): boolean {
    if (seed.cue && this.#differInSense(text, seed)) return false;
    return (
      this.areSame(text, seed) || (!seed.isExplicit && this.#areTwins(text, seed) && !this.#differInSense(text, seed))
    );
  }

  claimOf({ text }: Pick<Remark, 'text'>): Claim {
    const claim = this.#claims.get(text) ?? readClaim(text, this.#segmenter);
    this.#claims.set(text, claim);
    return claim;
  }

  /** Near words can still part on a number, on a choice, or on a "not" before a word that they share. */
  #differInSense(a: Remark, b: Remark): boolean {
    const [one, other] = [this.claimOf(a), this.claimOf(b)];
    const [own, others] = [one, other].map(({ sequence }) => sequence.filter(isNumber).join());
    const shared = [...one.terms].filter((term) => other.terms.has(term));
    const flipped = shared.filter((term) => one.denied.has(term) !== other.denied.has(term));
    return Boolean(own && others && own !== others) || chooseRivals(one, other) || 2 * flipped.length > shared.length;
  }

  #gather(seed: ScoredRemark<Source>): ScoredRemark<Source>[] {
    const near = (this.#neighbours.get(seed) ?? [])
      .map(({ index }) => this.candidates[index] as ScoredRemark<Source>)
      .filter((other) => other.prompt !== seed.prompt && this.#isFree(other) && this.areSame(seed, other))
      .sort((a, b) => this.comparer.compareAsPoints(seed, b) - this.comparer.compareAsPoints(seed, a));
    const byPrompt = new Map<Source, ScoredRemark<Source>>();
    for (const remark of [seed, ...near]) if (!byPrompt.has(remark.prompt)) byPrompt.set(remark.prompt, remark);
    for (const [prompt, remark] of byPrompt) this.#taken.set(prompt, [...(this.#taken.get(prompt) ?? []), remark]);
    return [...byPrompt.values()];
  }

  /** Two clauses of a sentence may make two points, but no words count for more than one. */
  #isFree(remark: Remark<Source>): boolean {
    const overlaps = (other: Remark): boolean =>
      other === remark || (other.sentence === remark.sentence && (other.isWhole || remark.isWhole));
    return !this.#taken.get(remark.prompt)?.some(overlaps);
  }

  #areTwins(a: Remark, b: Remark): boolean {
    const isOnePractice =
      a.practice === b.practice && a.practice.wording && Math.min(a.ofPractice, b.ofPractice) > TWIN_PRACTICE_FROM;
    return Boolean(isOnePractice) || this.comparer.compareAsPoints(a, b) > TWIN_FROM;
  }
}

function canSeed(remark: ScoredRemark): boolean {
  if (remark.isExplicit) return true;
  const folded = foldSpan(remark.text);
  const isStatable =
    !remark.isDoubtful &&
    remark.terms.length > 1 &&
    !isPassing(folded) &&
    !isStatus(folded) &&
    !folded.includes('[redacted]');
  return isStatable && rateSeed(remark) >= SEED_FROM && !asksForForbidden(remark, folded);
}

/** A request to commit or force-push has the same words as the practices that forbid it. */
function asksForForbidden({ practice, ofPractice }: Remark, folded: string): boolean {
  const forbids = practice.occasion === 'commit' && practice.name.startsWith('no-');
  return forbids && ofPractice > TWIN_PRACTICE_FROM && !restrains(folded);
}

/** Explicit remarks lead, then those of habits, so that these gather their evidence before a lesser point takes it. */
function rateSeed({ isExplicit, asHabit, asStatement }: ScoredRemark): number {
  return isExplicit ? 1 : Math.max(asHabit, Math.min(2 * asStatement, HABIT_FROM.byWords.seed));
}

function toPoint<Source extends Prompt>(seed: ScoredRemark<Source>, remarks: ScoredRemark<Source>[]): Point<Source> {
  const bySession = new Map<string | undefined, number>();
  for (const { prompt, asHabit } of remarks)
    bySession.set(prompt.session, Math.max(asHabit, bySession.get(prompt.session) ?? 0));
  const support = [...bySession.values()].reduce((sum, score) => sum + score);
  const lasting = remarks.reduce((sum, { ofLasting }) => sum + ofLasting, 0) / remarks.length;
  const isKnown = seed.cue !== undefined || isOfKnownPractice({ seed, remarks });
  const least = HABIT_FROM[isKnown ? (seed.direction ? 'byMeaning' : 'byWords') : 'unknown'];
  const clears = (share: number): boolean =>
    bySession.size > 1 &&
    seed.asHabit >= share * least.seed &&
    support >= share * least.support &&
    lasting >= share * HABIT_LASTING_FROM;
  return {
    seed,
    remarks,
    isHabit: clears(1),
    isStillHabit: clears(STAYS_FROM),
    worth: seed.isExplicit ? 0.95 : 0.9 * Math.tanh(Math.max(2 * seed.asStatement, support / 2)),
  };
}
