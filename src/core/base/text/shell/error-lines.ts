// Finds the line of a command's output that states its failure, among the banners of runners and compilers.

/** The line that states a failure, and what the failure is about. */
export interface Failure {
  line: string;
  /**
   * `setup`: the machine or the checkout lacks something, so the failure comes back whatever the code says.
   * `code`: a compiler's or linter's finding. `test`: a failed test or an exception. `other`: all else.
   */
  topic: 'setup' | 'code' | 'test' | 'other';
}

const anyOf = (patterns: RegExp[], flags = ''): RegExp =>
  new RegExp(patterns.map(({ source }) => source).join('|'), flags);

/** What task runners, containers and loggers put before a line. */
const PREFIX = anyOf([
  /^\[(?!ERROR\]|WARN|INFO\]|eval\])[\w:@/.-]{1,40}\]\s+/,
  /^[\w@/.-]{1,60}:(?:build|test|lint|typecheck|dev): /,
  /^[\w.-]{1,40}-\d+ +\| /,
  /^#\d+ \d+\.\d+ /,
  /^npm (?:ERR!|error) /,
  /^(?:Rebasing \(\d+\/\d+\)\s*)+/,
]);

/** Lines that may hold a word such as "error" or "failed", and never say what went wrong. */
const BANNER = anyOf(
  [
    // Echoed commands, rules, stack frames, quoted source code and lists of options.
    /^(?:[$>#] |==> |[^\w\u00c0-\u1fff\u3040-\ud7a3]*$|[=_⎯-]{3,} (?!FAIL)|at \S.*:\d|File ".*", line|Traceback \(|\d+ +[|│]|[|│]|--?[a-z])/,
    // What passed, and what only informs or warns.
    /^(?:ok\s|\?\s|PASS|[✓✔√] |\(pass\)|test .* \.\.\. ok$|hint:|help:|note:|usage:|npm warn)|\bPASSED\b(?: +\[|$)/,
    /^\W?(?:warn(?:ing)?|info|debug)\b|^\S+(?: \S+)? (?:INFO|DEBUG|WARN)\b|^level=(?:warn|info)|\d\)?(?::| -) (?:warning|note)\b/,
    // Totals.
    /^(?:[✖×] |Found |Tests?:? +|Test (?:Files|Suites):? +)?\d+ (?:\w+ )?(?:fail|pass|error|issue|problem|example)/,
    /^(?:test result:|Tests run:|Failed! |FAILED \(|failures:$|\* \w+: \d+$)|too many errors$|Some errors were/,
    // A runner's report that something under it failed.
    /^(?:Error: )?Exit code:? \d+$|^exit status \d+$|exit(?:ed with)? (?:code|status):? \d+\.?$|ELIFECYCLE|task failed$/,
    /^FAIL(?:ED)?$|^FAIL\s+\S+(?:\s+(?:[\d.]+s|\[\w+ failed\]))?$|^g?make\S*: \*\*\* \[|script failed \(code|^\S+:1: : # /,
    /BUILD FAIL|Execution failed for task|COMPILATION ERROR|could not compile|aborting due to|error: test failed, to/,
    /returned \d+ exit status|linker command failed|linking with \S+ failed|symbol\(s\) not found for/,
    /failed to push some refs|complete log of this run|Lifecycle script|^(?:code|errno|syscall|path) \S+$|^command failed$/,
  ],
  'i',
);

/** An error of the shell itself, which is one even among the lines of a file that was printed. */
const SHELL_ERROR = /^(?:\(eval\)|(?:\/\w+)*\/?(?:ba|z|da)?sh)(?::\w+)?(?:: line \d+|: ?\d+)?: (?=\S)/;
/** A finding at a place in a file, as Go, tsc, gcc, javac, Kotlin, C#, mypy, Ruff, Biome, ESLint and linkers print it. */
const DIAGNOSTIC = anyOf([
  /^(?:e: |\[ERROR\] )?\S+\.\w+(?::\d+:\d+:?(?: -)?|\(\d+,\d+\):|:\[\d+,\d+\]|:\d+: (?:fatal )?error:) +\S/,
  /^\S+:\d+: .* \([a-z]+\)$|^\d+:\d+ +error +\S|^error\[[\w-]+\]: |^[A-Z]{1,4}\d{3,4} (?:\[\*\] )?\S/,
  /: (?:undefined reference to|multiple definition of|undefined symbol:) |^"\S+", referenced from/,
]);
const EXCEPTION = anyOf([
  /^(?:E +|Uncaught |Caused by: |Exception in thread "[^"]*" )?[\w.:]*\w(?:Error|Exception)(?: \[\w+\])?:(?: \S|$)/,
  /^E {2,}\S|^panic: |^thread '.*' panicked at|^\*\* \(\w+|^PHP Fatal error|\((?:\w+::)*\w+Error\)$/,
]);
/** The name of a failed test, as Go, pytest, Jest, Vitest, Bun, TAP, Cargo, RSpec and .NET print it. */
const FAILED_TEST =
  /^(?:--- FAIL: |FAIL(?:ED|:)? +\S|\(fail\) |● .* › |not ok \d|test \S+ \.\.\. FAILED|rspec \.\/|Failed \S+ \[)/;
/** Mocha numbers its failures, and prints each one's suite, name and message on lines of their own. */
const MOCHA_FAILURE = /^ +\d+\) ((?:.+\n){0,4}?.+):\n+ +(\w*Error\b.*)/m;
const TEST_TOTAL = /^\d+ (?:tests? failed|failing)\b/m;
const LABELLED = anyOf(
  [
    /^(?:[\w.-]+: )?(?:error|fatal)(?: \w+\d| \[\w+\])?: \S|^\[ERROR\] \S|^level=error |^ERR_[A-Z_]+ /,
    /^CONFLICT \(|^! \[(?:remote )?rejected\]|^g?make: \*\*\* |^(?:错误|錯誤|异常)[:：]/,
  ],
  'i',
);
const COMPLAINT = anyOf(
  [
    /not found|no such|\bcan(?:not|'t)\b|could(?: not|n't)|unable to|denied|refused|not (?:permitted|allowed|recognized)/,
    /timed out|already in use|(?:unknown|unrecognized|illegal|invalid) \w|missing script|^error\b|\berror:|\bfailed\b|blocked:/,
    /\bneed(?:ed;|s? to be)|are ignored by|constraints exclude|no version is set|HTTP [45]\d\d|segmentation fault|ERESOLVE/,
    /exec format error|must provide|unbound variable|accepts at most|are pending|^✗ /,
    /找不到|未找到|无法|無法|不存在|失败|失敗|错误|錯誤|超时|拒绝/,
  ],
  'i',
);
const LACKS_SETUP = anyOf(
  [
    /command not found|: not found$|is not recognized as|command "\S+" not found|no version is set|not installed|未找到命令/,
    /no module named|cannot find (?:module|package) ['"][^./]|could not find gem|missing go\.sum|updates to go\.mod/,
    /ECONNREFUSED|connection refused|docker daemon|permission denied|not permitted|EACCES|not trusted|exec format error/,
    /no matches found|constraints exclude|NODE_MODULE_VERSION|externally-managed|unsupported (?:engine|class file)/,
    /environment variable|\bis not set\b|no such table|relation "\S+" does not exist|pending ?migration|migrations are pending|did not initialize/,
  ],
  'i',
);
/** RSpec and Rust put the message under the exception's name, and javac names a symbol below the quoted source. */
const MESSAGE_BELOW = /(?:\w(?:Error|Exception)|panicked at \S+):$/;
const SYMBOL_BELOW = /(cannot find symbol|找不到符号)\r?\n(?:.*\n){0,2}?(?:\[ERROR\])? +(?:symbol|符号) *: +/g;
const LONGEST_LINE = 300;

/** The lines of an output that are no banner, without the prefixes of their runner. A message is on one line. */
export function listTellingLines(output: string): string[] {
  return output
    .replaceAll(SYMBOL_BELOW, '$1: ')
    .split('\n')
    .map((line) => line.trim().slice(0, LONGEST_LINE).replace(PREFIX, '').trim())
    .map((line) => (BANNER.test(line) ? '' : line))
    .map((line, at, all) => (all[at + 1] && MESSAGE_BELOW.test(line) ? `${line} ${all[at + 1]}` : line))
    .filter(Boolean);
}

/**
 * The failure that an output states, if any.
 * Unless the command is known to have failed, a line that merely has a word such as "cannot" does not count.
 */
export function findFailure(output: string, { hasFailed = true } = {}): Failure | undefined {
  const lines = listTellingLines(output);
  const find = (pattern: RegExp): string | undefined => lines.find((line) => pattern.test(line));
  // Python prints the exception that ended the program last.
  const exception = output.includes('Traceback (') ? lines.findLast((line) => EXCEPTION.test(line)) : find(EXCEPTION);
  // Where tests ran and failed, any other complaint is just something that they logged.
  const hasTotal = TEST_TOTAL.test(output);
  const candidates: [string | false | undefined, Failure['topic']][] = [
    [find(SHELL_ERROR), 'other'],
    [find(DIAGNOSTIC), 'code'],
    [exception ?? findFailedTest(lines) ?? MOCHA_FAILURE.exec(output)?.[2]?.slice(0, LONGEST_LINE), 'test'],
    [!hasTotal && find(LABELLED), 'other'],
    [!hasTotal && find(hasFailed ? COMPLAINT : /: (?:command not found|No module named)/), 'other'],
  ];
  for (const [line, topic] of candidates) if (line) return { line, topic: LACKS_SETUP.test(line) ? 'setup' : topic };
  return undefined;
}

/** Lists all findings of a compiler or linter, where `findFailure` gives only the first. */
export function listFindings(output: string): string[] {
  return listTellingLines(output).filter((line) => DIAGNOSTIC.test(line));
}

/** Names the first test that failed, without its duration. */
export function nameFailedTest(output: string): string | undefined {
  const name = listTellingLines(output).find((line) => FAILED_TEST.test(line)) ?? MOCHA_FAILURE.exec(output)?.[1];
  return name && toSignature(name);
}

/** Go prints a test's message next to its name: after it, or with `-v` before it. Bun prints the message first. */
function findFailedTest(lines: string[]): string | undefined {
  const at = lines.findIndex((line) => FAILED_TEST.test(line));
  if (at < 0) return undefined;
  const message = [lines[at + 1], lines[at - 1]].find((line) => /^\w+_test\.go:\d+: \S/.test(line ?? ''));
  return message ?? lines.slice(0, at).findLast((line) => line.startsWith('error: ')) ?? lines[at];
}

/** The line of a failed command's output that states the failure; empty where none does. */
export function findErrorLine(output: string): string {
  return findFailure(output)?.line ?? '';
}

export function looksLikeError(text: string): boolean {
  return findFailure(text) !== undefined;
}

export function isShellError(line: string): boolean {
  return SHELL_ERROR.test(line);
}

/** An error line without the shell's name and line number. */
export function dropShellName(line: string): string {
  return line.replace(SHELL_ERROR, '');
}

/**
 * Reduces an error line to what two occurrences share, by dropping folders, positions, counts, hashes and branches.
 * A port or a status stays, since it tells which service or fault is meant.
 */
export function toSignature(line: string): string {
  return dropShellName(line)
    .toLowerCase()
    .replace(/\S+ -> \S+/, '')
    .replaceAll(/(?<=^|[\s'"(])(?:[a-z]:|\.{1,2}|~)?[/\\](?:[^\s/\\'"]{1,100}[/\\])+/g, '')
    .replaceAll(
      /((?:(?:localhost|\d{1,3}(?:\.\d{1,3}){3}|::1?\]?):|\b(?:port|http|status(?: code)?) )\d{2,5}\b|(?<=[\s/@])[a-z][\w-]*:\d{4,5}\b)|\b(?:0x[\da-f]+|[\da-f]{7,}|\d+(?:\.\d+)*(?:m?s)?)\b/g,
      (_, address?: string) => address ?? '0',
    )
    .replaceAll(/\s+/g, ' ');
}

/** Matches zsh's refusal of a pattern that was meant for the program: in an option, a URL or a package's extras. */
export const UNQUOTED_PATTERN = /no matches found: (-\S+|\S+\?\w+=\S*|[\w.-]+\[\S+)/;

/** A signature that also drops the names of files. It suits an error that lies in how a command was put. */
export function toCause(line: string): string {
  return UNQUOTED_PATTERN.test(line) ? 'no matches found' : toSignature(line.replaceAll(/(?<=^|\s)\S*\/\S*/g, ''));
}

/**
 * Whether the output says that the user or the client stopped the call.
 * Such a failure says nothing about the command.
 */
export function isRefusal(output: string): boolean {
  return /user doesn't want to|(?:rejected|aborted|cancell?ed|interrupted) by (?:the )?user|requires? approval|was blocked\. For security|requested permissions|permission to use|^Cancelled|^Sibling tool call/i.test(
    output.slice(0, 300),
  );
}
