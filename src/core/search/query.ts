import { UsageError } from '../errors.ts';
import { LIMITS } from '../limits.ts';
import { foldForComparing } from '../text/normalize.ts';
import type { Segmenter } from '../text/segmenter.ts';
import { isStopTerm } from '../text/stop-words.ts';
import { type TermKind, tokenize } from '../text/tokenize.ts';

export interface Query {
  /** The weight of each term. */
  terms: Map<string, number>;
  /** Quoted passages, which a hit must hold word for word. */
  phrases: { text: string; terms: string[] }[];
}

const WEIGHTS: Record<TermKind, number> = { word: 1, part: 0.5, bigram: 0.4, character: 0.2 };
const QUOTED = /"([^"]+)"|“([^”]+)”/g;

export function parseQuery(text: string, segmenter: Segmenter): Query {
  if (!text.trim()) throw new UsageError('The query is empty.', 'Give the words to look for.');
  if (text.length > LIMITS.queryCharacters) {
    throw new UsageError(`A query has at most ${LIMITS.queryCharacters} characters.`, 'Keep the words that matter.');
  }
  const all = new Map<string, number>();
  tokenize(text, segmenter, (term, kind) => all.set(term, Math.max(all.get(term) ?? 0, WEIGHTS[kind])));
  const telling = [...all].filter(([term]) => !isStopTerm(term));
  const phrases = [...text.matchAll(QUOTED)].map(([, straight, curly]) => toPhrase(straight ?? curly ?? '', segmenter));
  return {
    terms: telling.length > 0 ? new Map(telling) : all,
    phrases: phrases.filter(({ terms }) => terms.length > 0),
  };
}

function toPhrase(text: string, segmenter: Segmenter): Query['phrases'][number] {
  // Only the terms that any text with this phrase has, however its words are cut or joined.
  const terms = new Set<string>();
  tokenize(text, segmenter, (term) => /^([a-z\d]+|[^\0-\u2fff]{1,2})$/.test(term) && terms.add(term));
  return { text: foldForPhrase(text), terms: [...terms] };
}

/** Punctuation and Markdown between the words of a phrase do not break it. */
export function foldForPhrase(text: string): string {
  return foldForComparing(text)
    .replaceAll(/[\0-/:-@[-`{-~\u2010-\u2027\u3001-\u3003\u3008-\u3011]+/g, ' ')
    .replaceAll(/ (?=[\u3400-\u9fff])|(?<=[\u3400-\u9fff]) /g, '')
    .trim();
}
