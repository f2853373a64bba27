import { normalize } from './normalize.ts';
import type { Segmenter } from './segmenter.ts';
import { isCjkRun, splitWord, WORD_OR_CJK_RUN } from './words.ts';

/**
 * `word`: a word, a whole identifier or a Chinese word. `part`: a piece of an identifier.
 * `bigram` and `character`: of CJK text; they match where jieba cuts query and text differently.
 */
export type TermKind = 'word' | 'part' | 'bigram' | 'character';

const WORD_CACHE_SIZE = 100_000;
const termsByWord = new Map<string, string[]>();

/** The one tokeniser of index and query. A Chinese word of one or two characters comes as a word and as its n-gram. */
export function tokenize(text: string, segmenter: Segmenter, emit: (term: string, kind: TermKind) => void): void {
  const runs: string[] = [];
  for (const token of normalize(text).match(WORD_OR_CJK_RUN) ?? []) {
    if (isCjkRun(token)) {
      runs.push(token);
      continue;
    }
    const terms = termsByWord.get(token) ?? cacheTerms(token);
    for (let index = 0; index < terms.length; index++) emit(terms[index] as string, index === 0 ? 'word' : 'part');
  }
  if (runs.length === 0) return;
  for (const word of segmenter.cut(runs.join(' '))) if (word !== ' ') emit(word, 'word');
  for (const run of runs) {
    let previous = '';
    for (const character of run) {
      emit(character, 'character');
      if (previous) emit(previous + character, 'bigram');
      previous = character;
    }
  }
}

function cacheTerms(token: string): string[] {
  if (termsByWord.size >= WORD_CACHE_SIZE) termsByWord.clear();
  // A slice would keep the whole text that it was cut from alive for as long as the cache.
  const word = Buffer.from(token).toString();
  const terms = splitWord(word);
  termsByWord.set(word, terms);
  return terms;
}
