// Gives each command of a line in a form that can be run again by itself.
import { isTask, type Located, locateCommands, nameCommand, splitWords } from './commands.ts';
import { isHarmful } from './harm.ts';

/** A command, and the line that repeats it: with its folder, and the steps that led up to it. */
export interface Recipe extends Located {
  line: string;
}

/** The names of jobs that look at the code or tidy it, and that no later command needs. */
const CHECKS =
  /\b(?:(?:py|vi|unit|c)?tests?|jest|mocha|rspec|phpunit|tox|e2e|(?:es)?lint|(?:type)?check|verify|validate|vet|clippy|tsc|mypy|pyright|ruff|biome|rubocop|(?:go)?fmt|format|prettier)\b/;
const BUILDS = /\b(?:build|compile|assemble|gen(?:erate)?|codegen)\b|^(?:make|ninja)$/;
/** A worktree inside the project is another copy of it, and soon gone. */
const WORKTREE = /^\.(?:\w+\/)?worktrees\/[^/]+\/?/;
const SHIPS = /deploy|publish|upload|push|(?<!--)release|\b(?:ship|apply)\b/i;

/** `root` is where the line was run. */
export function listRecipes(line: string, root: string | null): Recipe[] {
  let steps: Located[] = [];
  return locateCommands(line, root).map((located) => {
    const { command, folder, outside } = located;
    // Tasks that ran in another folder, or as alternatives, are no preparation.
    steps = steps.filter((step) => step.folder === folder && step.outside === outside && !line.includes('||'));
    const place = outside ?? folder.replace(WORKTREE, '');
    const entering = place ? [`cd ${/\s/.test(place) ? `"${place}"` : place}`] : [];
    const before = isTask(command) ? steps.map((step) => step.command) : [];
    if (prepares(command)) steps.push(located);
    return { ...located, line: [...entering, ...before, command].join(' && ') };
  });
}

function prepares(command: string): boolean {
  return (/^export \w+=/.test(command) || (isTask(command) && !CHECKS.test(nameJob(command)))) && !isHarmful(command);
}

/** A command's name, with the plain words near its start, such as the second target of `make lint docs`. */
export function nameJob(command: string): string {
  const words = command.startsWith('git ') ? [] : splitWords(command).slice(0, 4);
  return [...new Set([...nameCommand(command).split(' '), ...words.filter((word) => /^\w[\w:-]*$/.test(word))])].join(
    ' ',
  );
}

/** Whether a recipe checks or builds the project, and sends nothing anywhere, so that anyone may run it unasked. */
export function isCheckOrBuild({ command, line, outside }: Recipe): boolean {
  if (outside || !isTask(command)) return false;
  const job = nameJob(command);
  return (CHECKS.test(job) || BUILDS.test(job)) && !SHIPS.test(line) && !isHarmful(line);
}
