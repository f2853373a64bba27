import { takeStart } from '../text/shorten.ts';

/** What one UTF-16 unit costs. Prose has four letters to a token, code and numbers far fewer, Chinese not even one. */
function costOf(code: number): number {
  if (code > 0x2e7f) return 1.2;
  if (code > 0x7f) return 0.7;
  const isLetter = (code | 0x20) >= 0x61 && (code | 0x20) <= 0x7a;
  return isLetter || code === 0x20 ? 0.25 : 0.6;
}

/** An estimate that leans high, since each agent has a tokeniser of its own. */
export function estimateTokens(text: string): number {
  let tokens = 0;
  for (let index = 0; index < text.length; index++) tokens += costOf(text.charCodeAt(index));
  return Math.ceil(tokens);
}

function countFitting(text: string, tokens: number, from: 'start' | 'end'): number {
  let count = 0;
  for (let left = tokens; count < text.length; count++) {
    left -= costOf(text.charCodeAt(from === 'start' ? count : text.length - 1 - count));
    if (left < 0) break;
  }
  return count;
}

/** The text within about so many tokens. `endShare` of them go to its end, where an answer says what is left. */
export function clipToTokens(text: string, tokens: number, endShare = 0): string {
  if (countFitting(text, tokens, 'start') === text.length) return text;
  const start = takeStart(text, countFitting(text, tokens * (1 - endShare), 'start'));
  const end = text.slice(text.length - countFitting(text, tokens * endShare, 'end'));
  // Half words and half surrogate pairs are dropped.
  const parts = [start.replace(/ [!-~]{1,15}$/, ''), '…', end.replace(/^([\udc00-\udfff]|[!-~]{1,15} )/, '')];
  return parts.join(end ? ' ' : '').trim();
}
