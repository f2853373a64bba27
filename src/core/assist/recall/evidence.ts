// A search always has a best hit. Whether a hit is about the prompt at all is judged here, from the words they share.
import { normalize } from '../../base/text/normalize.ts';
import type { Segmenter } from '../../base/text/segmenter.ts';
import { isStopTerm } from '../../base/text/stop-words.ts';
import { isCjkRun, splitWord, WORD_OR_CJK_RUN } from '../../base/text/words.ts';
import { isCommonTerm } from './common-words.ts';

/** A word of the prompt, or two that follow each other. */
export interface Clue {
  /** `word` is as it was typed, and `term` as the index has it. */
  word: string;
  term: string;
  weight: number;
  isPair?: boolean;
}

export interface Evidence {
  /** The part of the text that shares the most with the prompt. */
  passage: string;
  /** The weight of the shared words, and its share of the prompt's. */
  weight: number;
  coverage: number;
  /** The highest weight of a single shared word. */
  strongest: number;
}

export const WEIGHT = { common: 0.3, pair: 0.85, word: 1, name: 1.5, identifier: 2 } as const;
const MOST_CLUES = 40;
const PASSAGE_CHARACTERS = 320;
const PASSAGES_READ = 40;

export function findClues(prompt: string, segmenter: Segmenter): Clue[] {
  const tokens = normalize(prompt).match(WORD_OR_CJK_RUN) ?? [];
  const cut = tokens.some(isCjkRun) ? segmenter.cut(tokens.filter(isCjkRun).join(' ')).join('\n').split('\n \n') : [];
  const words = tokens.flatMap((token) => (isCjkRun(token) ? (cut.shift()?.split('\n') ?? []) : token));
  const clues = new Map<string, Clue>();
  let previous: Clue | undefined;
  for (const word of words) {
    const term = toTerm(word);
    const clue = term && !isStopTerm(term) ? { word, term, weight: weigh(word, term) } : undefined;
    if (clue) clues.set(term, clue);
    const pair = clue && previous && toPair(previous, clue);
    if (pair) clues.set(pair.term, pair);
    previous = clue;
  }
  return [...clues.values()].sort((a, b) => b.weight - a.weight).slice(0, MOST_CLUES);
}

const toTerm = (word: string): string => (isCjkRun(word) ? word : (splitWord(word)[0] ?? ''));

function weigh(word: string, term: string): number {
  if (term.length === 1 || isCommonTerm(term) || /^\d{1,3}$|'/.test(word)) return WEIGHT.common;
  if (isCjkRun(word)) return word.length > 3 ? WEIGHT.name : WEIGHT.word;
  if (word.length > 5 && /[a-z][A-Z]|\w_\w/.test(word)) return WEIGHT.identifier;
  return /[a-z][A-Z]|[_./\d]/.test(word) ? WEIGHT.name : WEIGHT.word;
}

/**
 * Joins two neighbouring clues into one.
 * Two words in the same order say more than each alone, and may be one Chinese word that the dictionary lacks.
 */
function toPair(first: Clue, second: Clue): Clue | undefined {
  const isChinese = isCjkRun(first.term) && isCjkRun(second.term);
  const isPlain = first.weight + second.weight < WEIGHT.word;
  if (isPlain && !(isChinese && [first, second].some(({ term }) => term.length === 1))) return undefined;
  const joint = isChinese ? '' : ' ';
  const [word, term] = [first.word + joint + second.word, first.term + joint + second.term];
  return isCommonTerm(term) || isStopTerm(term) ? undefined : { word, term, weight: WEIGHT.pair, isPair: true };
}

/**
 * Finds the passage of a text that shares the most with the prompt.
 * A long text shares words with anything, so they count only where they stand close together.
 */
export function weighEvidence(clues: Clue[], text: string): Evidence {
  const sum = (some: Clue[]): number => some.reduce((total, { weight }) => total + weight, 0);
  const total = sum(clues.filter(({ isPair }) => !isPair));
  let best: Evidence = { passage: '', weight: 0, coverage: 0, strongest: 0 };
  for (const passage of splitPassages(text)) {
    const plain = normalize(passage);
    const tokens = plain.match(WORD_OR_CJK_RUN) ?? [];
    const parts = tokens.map((token) => (isCjkRun(token) ? [token] : splitWord(token)));
    const terms = new Set(parts.flat());
    const sequence = parts.map(([term = '']) => term).join(' ');
    const has = ({ term, isPair }: Clue): boolean =>
      isPair ? sequence.includes(term) : term.length > 1 && (isCjkRun(term) ? plain.includes(term) : terms.has(term));
    const shared = clues.filter(has);
    const weight = sum(shared);
    if (weight > best.weight) best = { passage, weight, coverage: weight / total, strongest: shared[0]?.weight ?? 0 };
  }
  return best;
}

function splitPassages(text: string): string[] {
  const passages = [''];
  const sentences = text.slice(0, PASSAGES_READ * PASSAGE_CHARACTERS).split(/(?<=[。！？\n]|[.!?] )/);
  for (const sentence of sentences) {
    const last = passages.at(-1) as string;
    if (last && last.length + sentence.length > PASSAGE_CHARACTERS) passages.push(sentence);
    else passages[passages.length - 1] = last + sentence;
  }
  return passages;
}
