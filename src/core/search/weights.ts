// A hit's score is a weighted sum of what is measured of it. The weights come from a logistic fit over all the
// benchmark sets at once, rounded, and held back where a set's habits differ from coding history. Those that no set
// exercises (names, memories, actions, projects) are set by hand. A point is roughly a factor of e in the odds.

/** What `--explain` reports and `search.off` can switch off. */
export const SIGNALS = [
  'words',
  'meaning',
  'names',
  'graph',
  'neighbours',
  'session',
  'proximity',
  'dates',
  'recency',
  'voice',
  'form',
  'standing',
  'spelling',
  'variety',
] as const;
export type Signal = (typeof SIGNALS)[number];

type Weight = [signal: Signal, byWordsAlone: number, withMeaning: number];

export const WEIGHTS = {
  /** BM25. This and the other sums over terms are divided by the root of the query's whole weight. */
  bm25: ['words', 1.5, 0.6],
  /** The same without regard to repeats or length. */
  coverage: ['words', 0.8, 0.8],
  /** Every word of the query is there. */
  complete: ['words', 1, 2],
  /** The share of the query's identifiers that are there whole. */
  names: ['names', 3, 3],
  /** The same, where the query is little else. */
  onlyNames: ['names', 20, 30],
  /** Holds entities that the graph links to the query's. */
  linked: ['graph', 1, 1],
  /** Terms that only the two turns before have, or only the turn after. */
  termsBefore: ['neighbours', 0.9, 0.8],
  termsAfter: ['neighbours', 0.5, 0.4],
  /** Terms of the question that this turn answers. */
  termsAsked: ['neighbours', 1, 0.9],
  sessionCoverage: ['session', 1.4, 1.1],
  /** The terms of the best short passage. */
  passage: ['proximity', 0.7, 0.6],
  /** The text opens with a label that the query names: `auth: …`, `TypeError: …`, `Dana: …`. */
  label: ['proximity', 2.4, 2],
  /** Cosines are scaled so that 0 is unrelated and 1 the same. */
  similarity: ['meaning', 0, 7],
  similarityBefore: ['neighbours', 0, 2],
  similarityAfter: ['neighbours', 0, 1],
  sessionSimilarity: ['session', 0, 8],
  inPeriod: ['dates', 3, 3],
  /** The shorter the period, the more it says. */
  inShortPeriod: ['dates', 3, 3],
  nearPeriod: ['dates', 2.2, 2.4],
  /** The query asks when, and the text names a time. */
  tellsWhen: ['dates', 1, 0.8],
  recent: ['recency', 1.5, 1.5],
  /** Its place in time among the candidates: of two statements, the later is more likely still true. */
  newer: ['recency', 0.4, 0.4],
  /** Written after `--as-of`. */
  unwritten: ['recency', -4, -4],
  /** Said by whom the query asks about: the person, unless it says "you". */
  speaker: ['voice', 1.3, 1.3],
  /** A recap or a subagent's turn. */
  secondHand: ['voice', -0.5, -0.5],
  action: ['voice', -1.5, -1.5],
  opening: ['form', 1, 0.8],
  scrap: ['form', -1, -1],
  length: ['form', -0.6, -0.5],
  endsInQuestion: ['form', -0.8, -0.8],
  memory: ['standing', 1.5, 1.5],
  pinned: ['standing', 1, 1],
  /** From -0.5 to 0.5. */
  importance: ['standing', 2, 2],
  currentProject: ['standing', 1.5, 1.5],
  /** How far it had to drop to lie below the memory that replaced what it says. */
  superseded: ['standing', -1, -1],
  /** How far it had to drop so that its session does not crowd the list. */
  crowding: ['variety', -1, -1],
} satisfies Record<string, Weight>;

export type Measure = keyof typeof WEIGHTS;
export type Measures = Partial<Record<Measure, number>>;
export type Weights = Record<Measure, number>;

export function selectWeights(withMeaning: boolean, off: ReadonlySet<string>): Weights {
  const entries = Object.entries<Weight>(WEIGHTS).map(([name, [signal, alone, together]]) => [
    name,
    off.has(signal) ? 0 : withMeaning ? together : alone,
  ]);
  return Object.fromEntries(entries);
}

export function weigh(measures: Measures, weights: Weights): number {
  let score = 0;
  for (const name in measures) score += (measures[name as Measure] ?? 0) * weights[name as Measure];
  return score;
}

export function explainScore(measures: Measures, weights: Weights): Partial<Record<Signal, number>> {
  const parts = SIGNALS.map((signal) => {
    const own = Object.entries(measures).filter(([name]) => WEIGHTS[name as Measure][0] === signal);
    return [signal, Number(weigh(Object.fromEntries(own), weights).toFixed(2))];
  });
  return Object.fromEntries(parts.filter(([, part]) => part !== 0));
}
