// The index holds no positions, which keeps it small. How often a term occurs in an entry is written into the token
// instead (`deploy~3`), so ranking reads plain lists of ids and can cut short the list of a very common word.
import type { Segmenter } from '../text/segmenter.ts';
import { tokenize } from '../text/tokenize.ts';
import { isCjkRun } from '../text/words.ts';

export type EntryKind = 'memory' | 'message' | 'action';
export const ENTRY_KINDS: readonly EntryKind[] = ['memory', 'message', 'action'];

/** A count is rounded down to one of these. BM25 hardly tells higher counts apart. */
export const FREQUENCY_STEPS = [1, 2, 3, 5] as const;

export interface AnalysedText {
  /** Separated by spaces. */
  tokens: string;
  /** In words. */
  length: number;
}

export function toToken(term: string, count: number): string {
  return count === 1 ? term : `${term}~${count >= 5 ? 5 : Math.min(count, 3)}`;
}

/** Every entry has one, so that FTS5 itself can keep a search to a project. Global entries have project 0. */
export function toProjectToken(projectKey: number): string {
  return `=${projectKey}`;
}

/** The slow half of indexing: do it before taking the write lock. */
export function analyseText(text: string, segmenter: Segmenter): AnalysedText {
  const counts = new Map<string, number>();
  let length = 0;
  tokenize(text, segmenter, (term, kind) => {
    if (kind === 'word') {
      length++;
      // It comes again as a character or bigram.
      if (term.length <= 2 && isCjkRun(term)) return;
    }
    counts.set(term, (counts.get(term) ?? 0) + 1);
  });
  let tokens = '';
  for (const [term, count] of counts) tokens += ` ${toToken(term, count)}`;
  return { tokens, length };
}
