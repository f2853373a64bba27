// Tells what kind of thing a span says: a known practice such as "write the test first", some other rule, or a part of the
// task at hand. It is a softmax regression over words, combined with one over the span's vector where there is one.
// scripts/learner/fit-classifier.mjs fits both.
import { toGrams, weighGram } from './terms.ts';
import { WORD_MODEL } from './weights/words.library.ts';

/** A way of working that many people ask for. */
export interface Practice {
  name: string;
  /** The kind of request on which it bears. */
  occasion: string;
  /** What it asks for, in English, Simplified and Traditional Chinese. Absent where people want different things. */
  wording?: { en: string; hans: string; hant: string };
}

/** The classifier's view of a span. The numbers are probabilities. */
export interface Reading {
  /** The likeliest practice, however unlikely. */
  practice: Practice;
  ofPractice: number;
  /** That it is a rule of no known practice. */
  ofRule: number;
  /** That it is a rule or any practice. */
  ofLasting: number;
}

/** The practices come first among the classes, then `rule`, and then the kinds of task. */
const PRACTICES: Practice[] = WORD_MODEL.practices;

/** The fits are regularised, and so less sure than they may be. These factors on the logits make up for that. */
const SHARPNESS = 1.2;
const SHARPNESS_OF_BOTH = 0.65;

const weightsByGram = new Map<string, number[]>();

/** `meaningLogits` are those of the span's vector. */
export function classify(words: string[], meaningLogits?: Float32Array): Reading {
  const fromWords = scoreWords(words);
  const logits = fromWords.map((logit, index) =>
    meaningLogits ? SHARPNESS_OF_BOTH * (logit + (meaningLogits[index] as number)) : SHARPNESS * logit,
  );
  const highest = Math.max(...logits);
  const odds = logits.map((logit) => Math.exp(logit - highest));
  const total = odds.reduce((sum, value) => sum + value);
  const lasting = odds.subarray(0, PRACTICES.length + 1);
  const best = Math.max(...lasting.subarray(0, -1));
  return {
    practice: PRACTICES[odds.indexOf(best)] as Practice,
    ofPractice: best / total,
    ofRule: (lasting.at(-1) as number) / total,
    ofLasting: lasting.reduce((sum, value) => sum + value) / total,
  };
}

function scoreWords(words: string[]): Float32Array {
  const logits = Float32Array.from(WORD_MODEL.bias);
  const value = weighGram(words) / 10;
  for (const gram of toGrams(words)) {
    const pairs = findWeights(gram);
    for (let at = 0; at < pairs.length; at += 2)
      (logits[pairs[at] as number] as number) += value * (pairs[at + 1] as number);
  }
  return logits;
}

/**
 * A row of the table is a gram, a tab, and then pairs of a class's number and its weight in tenths.
 * The rows are sorted, and a hook looks up too few of them to pay for parsing them all.
 */
function findWeights(gram: string): number[] {
  const known = weightsByGram.get(gram);
  if (known) return known;
  const { grams } = WORD_MODEL;
  const key = `${gram}\t`;
  let [low, high] = [0, grams.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((grams[middle] as string) < key) low = middle + 1;
    else high = middle;
  }
  if (!grams[low]?.startsWith(key)) return [];
  const pairs = (grams[low] as string).slice(key.length).split(' ').map(Number);
  weightsByGram.set(gram, pairs);
  return pairs;
}
