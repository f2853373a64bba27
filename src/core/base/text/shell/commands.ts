// A rough reading of shell lines, good enough to tell what a command was for. Nothing here is ever run.
import { posix } from 'node:path';

/** Matches one piece of a line: a quoted text, an escape, a redirection such as `2>&1`, a separator or plain text. */
const PIECE = /"(?:[^"\\]|\\[\s\S])*"|'[^']*'|\\[\s\S]|\d?>&\d|&&|\|\||[;|\n]|[^"'\\;|&\n\d]+|[\s\S]/g;
/** Matches a here-document and captures its first line. Only that line is kept, which for a commit is the subject. */
const HERE_DOCUMENT = /("\$\(cat )?<<-? ?['"]?(\w+)['"]?[^\n]*\n([^\n]*)[\s\S]*?(?:\n\s*\2\b(?:\n\s*\)")?|$)/g;
/** Matches commands that only look or prepare, such as `ls`, `cd`, `git status` or `make --help`. */
const LOOKING_AROUND =
  /^(?:(?:ls|ll|cat|head|tail|less|grep|rg|ag|find|fd|tree|wc|nl|pwd|cd|pushd|popd|echo|printf|which|type|file|stat|du|df|diff|sort|uniq|awk|jq|cut|tr|xxd|date|sleep|ps|export|set|test|true|false|command|for|do|done|if|then|else|fi|while|aml|Get-\w+)(?:\s|$)|env$|sed (?!-i)|git (?:-C \S+ |--no-pager )*(?:add|fetch|status|log|diff|show|branch|blame|grep|ls-|rev-|remote|merge-base|stash list|worktree list|config)|gh api |gh \w+ (?:view|list|diff|checks)|[#[({}]|\w+=\S*$|\w+=\$\(|[^"']* (?:--help(?:\s|$)|(?:-h|--version)$))/;
/** Matches commands that are useful once, and are no part of how a project is built or run. */
const ONE_OFF =
  /^(?:git|gh|mkdir|rm|mv|cp|touch|chmod|ln|sed|perl|kill|pkill|curl|wget|open|tee|apply_patch)\s|\s-[ce]\s|<<|\/tmp\//;
const LONGEST_TASK = 100;
/** Matches a first argument after which the real subcommand comes, as in `npm run build`. */
const RUNNER = /^(?:run|exec|compose|mod|-m|x|dlx)$/;
/** Matches programs whose subcommands have two words, as in `gh pr create`. */
const HAS_GROUPS = /^(?:gh|glab|npx|bunx|aws|python3?|php)$/;
const SUBCOMMAND = /^(?:-m|[a-z][a-z\d:_-]*|[\w./-]+\.(?:sh|py|[cm]?[jt]s|rb))$/;

/** The commands of a line, each without the filters that its output is piped through. */
export function splitCommand(line: string): string[] {
  const script = line.replace(HERE_DOCUMENT, (_, substitution: string | undefined, _name, first: string) =>
    substitution ? `"${first.trim().replaceAll('"', "'")}"` : `<< "${first.trim().replaceAll('"', "'")}…"`,
  );
  const commands = [''];
  let isFilter = false;
  for (const piece of script.match(PIECE) ?? []) {
    if (piece === '&&' || piece === '||' || piece === ';' || piece === '\n') {
      commands.push('');
      isFilter = false;
    } else if (piece === '|') isFilter = true;
    else if (!isFilter) commands[commands.length - 1] += piece === '\\\n' ? ' ' : piece;
  }
  return commands.map((command) => command.replaceAll(/ \d?>(?:&\d| ?\/dev\/null)/g, '').trim()).filter(Boolean);
}

/** The commands of a line that do more than read or list. */
export function listEffectiveCommands(line: string): string[] {
  return splitCommand(line).filter((command) => !LOOKING_AROUND.test(command));
}

export function isLookingAround(line: string): boolean {
  return listEffectiveCommands(line).length === 0;
}

/** `cd web && npm test 2>&1 | tail` gives `npm test`. */
export function simplifyCommand(line: string): string {
  return listEffectiveCommands(line).join(' && ') || line.trim();
}

/** Whether a command is worth running again: a build, a test, a script. */
export function isTask(command: string): boolean {
  return command.length <= LONGEST_TASK && !LOOKING_AROUND.test(command) && !ONE_OFF.test(command);
}

/** Whether `later` runs what `earlier` ran: with other flags, more widely, or as `python3` in place of `python`. */
export function isRetry(earlier: string, later: string): boolean {
  const split = (command: string): string[] =>
    command.split(/\s+/).filter((word) => !/^(-|\w+=|env$|sudo$)/.test(word));
  const repeats = ([program, ...before]: string[], [other, ...after]: string[]): boolean => {
    if (program !== other) return before.length > 0 && before.join() === after.join();
    const covers = (word: string): boolean => after.includes(word) || after.includes('./...');
    const isWider = after.length > 0 && after.every((word, at) => before[at]?.startsWith(word));
    return isWider || before.every(covers);
  };
  // In `build && test` it is not known which one failed, so the last has to pass.
  const [failed, ran] = [splitCommand(simplifyCommand(earlier)).at(-1) ?? '', splitCommand(simplifyCommand(later))];
  return ran.some((command) => repeats(split(failed), split(command)));
}

/** The words of one command, each with its quotes. */
export function splitWords(command: string): string[] {
  return command.match(/(?:"(?:[^"\\]|\\[\s\S])*"|'[^']*'|[^\s"'])+/g) ?? [];
}

/** The program with its subcommand or script, such as `git tag`, `npm run build` or `python tools/seed.py`. */
export function nameCommand(command: string): string {
  const words = splitWords(dropGitFolder(command));
  const start = words.findIndex((word) => !/^(?:\w+=|env$|sudo$|time$)/.test(word));
  const [program = '', ...rest] = words.slice(Math.max(start, 0));
  // An address is the subcommand of `gh api`.
  if (program === 'gh' && rest[0] === 'api')
    return `gh api ${(rest[1] ?? '').replaceAll(/["']|\?.*/g, '').replaceAll(/\d+|\$\{?\w+\}?/g, '0')}`;
  const names = rest.slice(0, RUNNER.test(rest[0] ?? '') || HAS_GROUPS.test(program) ? 2 : 1);
  const end = names.findIndex((word) => !SUBCOMMAND.test(word));
  return [program, ...(end < 0 ? names : names.slice(0, end))].join(' ').replace(/^(\w+) run (test|start)$/, '$1 $2');
}

/** `git -C /code/shop push` gives `git push`. */
function dropGitFolder(command: string): string {
  return command.replace(/^git (?:-C \S+ |--no-pager )+/, 'git ');
}

/** A command, and where it ran. */
export interface Located {
  command: string;
  /** The subfolder of the root that a `cd` entered. It is empty for the root itself and for any place outside it. */
  folder: string;
  /** Set where a `cd` left the root. */
  outside?: string;
}

/** The commands of a line, each with the folder that an earlier `cd` of the line entered. */
export function locateCommands(line: string, root: string | null): Located[] {
  let place = '.';
  let beforeSubshell: string | undefined;
  return splitCommand(line).flatMap((written): Located[] => {
    const balance = written.split('(').length - written.split(')').length;
    const opens = written.startsWith('(') && balance > 0;
    const closes = beforeSubshell !== undefined && written.endsWith(')') && balance < 0;
    if (opens) beforeSubshell = place;
    const inner = written.slice(Number(opens), closes ? -1 : undefined);
    const command = dropGitFolder(inner.replace(/^\((.*)\)$/s, '$1').trim());
    const entered = /^(?:cd|pushd) ["']?([^"']+)/.exec(command)?.[1];
    const isOutside = /^(?:[/~$]|\.\.(?:\/|$)|\w:)/.test(place);
    const located = isOutside ? { folder: '', outside: place } : { folder: place === '.' ? '' : place };
    if (entered !== undefined) place = enter(place, entered, root);
    if (command === 'popd') place = '.';
    if (closes) [place, beforeSubshell] = [beforeSubshell ?? '.', undefined];
    return entered === undefined ? [{ command, ...located }] : [];
  });
}

/** The subfolder of `root` that a line leaves the shell in. */
export function findLastFolder(line: string, root: string | null): string {
  return locateCommands(`${line}\npwd`, root).at(-1)?.folder ?? '';
}

function enter(place: string, folder: string, root: string | null): string {
  if (folder === '-' || folder === root) return '.';
  const isBelowRoot = root !== null && folder.startsWith(`${root}/`);
  if (!isBelowRoot && /^(?:[/~$]|\w:)/.test(folder)) return folder;
  return (isBelowRoot ? posix.join('.', folder.slice(root.length)) : posix.join(place, folder)).replace(/\/$/, '');
}
