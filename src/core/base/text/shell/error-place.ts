// Finds the source file in which a failure arose. The same words from another file have another cause.

/** Matches a file's name before a line number, as compilers and stack traces print it. */
const PLACE = /([^\s/\\"'(:]+\.[a-z]{1,5})(?::\[?\d|\(\d+,|", line \d|:line \d)/;
const LIBRARY =
  /node_modules|node:|-packages|\/(?:gems|vendor|rustc|pkg\/mod|src\/(?:runtime|testing))\/|lib\/python|\bat java\./;
const LINES_READ = 12;
const LONGEST_LINE = 300;

/** The name of the project's file that the failure's line, or else the nearest frame, points at. */
export function findPlace(output: string, line: string): string | undefined {
  const lines = output.split('\n');
  // The line may have been joined with the next, so it is known by its start.
  const start = /^.{1,60}?(?:Error:|Exception:)|^.{0,60}/.exec(line)?.[0] ?? '';
  const whole = lines.findIndex((one) => one.includes(line));
  const at = whole < 0 ? lines.findIndex((one) => one.includes(start)) : whole;
  const above = lines.slice(Math.max(at - LINES_READ, 0), Math.max(at, 0)).reverse();
  const below = at < 0 ? [] : lines.slice(at + 1, at + LINES_READ);
  // Python prints its frames above the exception.
  return [line, ...(output.includes('Traceback (') ? above : below)]
    .map((one) => (LIBRARY.test(one) ? undefined : PLACE.exec(one.slice(0, LONGEST_LINE))?.[1]))
    .find(Boolean);
}

/** A place that is not known differs from none. */
export function isElsewhere(place: string | undefined, other: string | undefined): boolean {
  return place !== undefined && other !== undefined && place !== other;
}
