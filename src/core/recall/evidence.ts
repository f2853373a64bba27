// A search always has a best hit. Whether a hit is about the prompt at all is judged here, from the words they share.
import { normalize } from '../text/normalize.ts';
import type { Segmenter } from '../text/segmenter.ts';
import { isStopTerm } from '../text/stop-words.ts';
import { isCjkRun, splitWord, WORD_OR_CJK_RUN } from '../text/words.ts';
import { isCommonTerm } from './common-words.ts';

/** A word of the prompt. */
export interface Clue {
  /** As it was typed, and as the index has it. */
  word: string;
  term: string;
  weight: number;
}

export interface Evidence {
  /** The part of the text that shares the most with the prompt. */
  passage: string;
  /** The weight of the shared words, and its share of the prompt's. */
  weight: number;
  coverage: number;
  /** The weight of the most telling shared word. */
  strongest: number;
}

export const WEIGHT = { common: 0.3, word: 1, name: 1.5 } as const;
const MOST_CLUES = 24;
const PASSAGE_CHARACTERS = 320;
const PASSAGES_READ = 40;

export function findClues(prompt: string, segmenter: Segmenter): Clue[] {
  const tokens = normalize(prompt).match(WORD_OR_CJK_RUN) ?? [];
  const runs = tokens.filter(isCjkRun);
  const words = [
    ...tokens.filter((token) => !isCjkRun(token)),
    ...(runs.length > 0 ? segmenter.cut(runs.join(' ')) : []),
  ];
  const clues = new Map<string, Clue>();
  for (const word of words) {
    const term = isCjkRun(word) ? word : (splitWord(word)[0] ?? '');
    if (term.length > 1 && !isStopTerm(term)) clues.set(term, { word, term, weight: weigh(word, term) });
  }
  return [...clues.values()].sort((a, b) => b.weight - a.weight).slice(0, MOST_CLUES);
}

function weigh(word: string, term: string): number {
  if (isCommonTerm(term) || /^\d{1,3}$/.test(word) || word.includes("'")) return WEIGHT.common;
  const isName = isCjkRun(word) ? word.length > 3 : /[a-z][A-Z]|[_./\d]/.test(word);
  return isName ? WEIGHT.name : WEIGHT.word;
}

/** A long text shares words with anything, so they count only where they stand close together. */
export function weighEvidence(clues: Clue[], text: string): Evidence {
  const total = clues.reduce((sum, { weight }) => sum + weight, 0);
  let best: Evidence = { passage: '', weight: 0, coverage: 0, strongest: 0 };
  for (const passage of splitPassages(text)) {
    const plain = normalize(passage);
    const terms = new Set(
      (plain.match(WORD_OR_CJK_RUN) ?? []).flatMap((token) => (isCjkRun(token) ? [] : splitWord(token))),
    );
    const shared = clues.filter(({ term }) => (isCjkRun(term) ? plain.includes(term) : terms.has(term)));
    const weight = shared.reduce((sum, clue) => sum + clue.weight, 0);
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
