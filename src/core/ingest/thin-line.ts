// Decoding, parsing and redacting each copy a text, so a huge line loses the middle of its longest strings while it is
// still bytes. What stays at each end is far more than is ever stored, and more than any secret is long.

const KEPT_AT_EACH_END = 2 ** 20;
const [QUOTE, BACKSLASH] = [0x22, 0x5c];
/** The length of `\uXXXX`. */
const LONGEST_ESCAPE = 6;
const GAP = Buffer.from('\\n…\\n');

/** The same JSON, with no string much over 2 MB. A line in which a private span may cross a cut stays whole. */
export function thinLine(line: Buffer): Buffer {
  if (line.length <= 4 * KEPT_AT_EACH_END || mayHoldPrivateTag(line)) return line;
  const parts: Buffer[] = [];
  let keptFrom = 0;
  for (let open = findQuote(line, 0); open >= 0; ) {
    const close = findQuote(line, open + 1);
    if (close < 0) break;
    const isLong = close - open > 2 * KEPT_AT_EACH_END;
    const from = isLong ? findBoundary(line, open + KEPT_AT_EACH_END, close) : close;
    const to = isLong ? findBoundary(line, close - KEPT_AT_EACH_END, close) : close;
    if (from < to) {
      parts.push(line.subarray(keptFrom, from), GAP);
      keptFrom = to;
    }
    open = findQuote(line, close + 1);
  }
  return Buffer.concat([...parts, line.subarray(keptFrom)]);
}

function mayHoldPrivateTag(line: Buffer): boolean {
  for (let start = 0; start < line.length; start += KEPT_AT_EACH_END) {
    if (/(<|\\u003c)private/i.test(line.toString('latin1', start, start + KEPT_AT_EACH_END + 16))) return true;
  }
  return false;
}

/** The next quote that is not escaped. */
function findQuote(line: Buffer, from: number): number {
  for (let at = line.indexOf(QUOTE, from); at >= 0; at = line.indexOf(QUOTE, at + 1)) {
    let backslashes = 0;
    while (line[at - backslashes - 1] === BACKSLASH) backslashes++;
    if (backslashes % 2 === 0) return at;
  }
  return -1;
}

/** The next place that is inside neither an escape nor a character; at most `end`. */
function findBoundary(line: Buffer, from: number, end: number): number {
  let plain = 0;
  for (let at = from; at < end; at++) {
    if (plain >= LONGEST_ESCAPE && ((line[at] as number) & 0xc0) !== 0x80) return at;
    plain = line[at] === BACKSLASH ? 0 : plain + 1;
  }
  return end;
}
