import { toSignature } from './error-lines.ts';

/** Matches a word, one or two Chinese characters, or a port or status. A signature has no other numbers but 0. */
const WORD = /[a-z_][\w-]*|[\u3400-\u9fff]{1,2}|(?<![\w.])[1-9]\d{1,4}(?![\w.])/g;
const WHOLE_WORD = /[a-z_][\w-]*|\d+/g;
/** Words that any error has, and that therefore identify none. pytest puts an `E` before its errors. */
const VAGUE =
  /^(?:e|errors?|err|fail(?:ed|ure|s)?|fatal|exit|code|status|command|tests?|a|the|of|in|at|to|is|on|for|with)$/;
/** Matches what an error is about, as in `undefined: errors` or `KeyError: 'code'`. There even a vague word tells. */
const SUBJECT = /(?<=: )[\w-]+(?=$| \()|(?<=['"`‘])[\w-]+(?=['"`’])/g;
const DISTINCT_WORDS = 3;
const DISTINCT_LETTERS = 20;

/** An error line, as the words by which another occurrence of it is known. */
export class ErrorPattern {
  readonly words: string[];

  /** `numbers` count as words, where a signature would drop them. */
  constructor(line: string, numbers: string[] = []) {
    const signature = toSignature(line);
    const subjects: string[] = signature.match(SUBJECT) ?? [];
    // A word such as `utf-8` has lost its number, and would not be found.
    const all = [...new Set([...(signature.match(WORD) ?? []), ...numbers])].filter((word) => !/-0\b/.test(word));
    const telling = all.filter((word) => subjects.includes(word) || !VAGUE.test(word));
    this.words = telling.length > 0 ? telling : all;
  }

  /** Whether the error says enough to be told from other errors. */
  get isDistinct(): boolean {
    return this.words.length >= DISTINCT_WORDS || this.words.join('').length >= DISTINCT_LETTERS;
  }

  /** Words to search for: any occurrence of the error has them. */
  get clues(): string[] {
    return this.words.toSorted((a, b) => b.length - a.length).slice(0, 2);
  }

  /** Whether a line has every word. One other name or port makes it another error. */
  matches(line: string): boolean {
    const lower = line.toLowerCase();
    if (!this.words.every((word) => lower.includes(word))) return false;
    const whole = new Set(lower.match(WHOLE_WORD));
    return this.words.every((word) => word > '\u3000' || whole.has(word));
  }
}
