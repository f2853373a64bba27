import { listGroups } from '../../base/group.ts';
import { isLookingAround, nameCommand } from '../../base/text/shell/commands.ts';
import { isRefusal } from '../../base/text/shell/error-lines.ts';
import { isCheckOrBuild, type Recipe } from '../../base/text/shell/recipes.ts';
import type { StoredSession } from '../../store/history/history.ts';
import { readSteps } from '../../store/history/steps.ts';
import { createRecipeReader } from '../actions/step-recipes.ts';
import { quote } from '../quote.ts';
import type { Section } from './budget.ts';
import type { ResolvedRequest } from './resolved-request.ts';

/** How many of the latest commands the section is built from. The limit keeps its cost the same in any history. */
const STEPS_READ = 400;
const STEPS_PER_SESSION = 60;
const COMMANDS_NAMED = 5;

/** The checks and builds that worked in several sessions, unless the agent's instructions name them. `sessions` are newest first. */
export function buildProjectSection({ app, isInstructed }: ResolvedRequest, sessions: StoredSession[]): Section {
  const passed = new Map<string, { recipe: Recipe; sessions: Set<number> }>();
  const broken = new Set<string>();
  let left = STEPS_READ;
  for (const session of sessions) {
    if (left <= 0) break;
    const { id } = session;
    const steps = readSteps(app.db, id, { last: STEPS_PER_SESSION, kinds: ['command'] });
    left -= steps.length;
    const readRecipes = createRecipeReader(app.db, session);
    for (const step of steps.reverse()) {
      const { target, failed, output } = step;
      if (failed === null || (failed && isRefusal(output)) || isLookingAround(target)) continue;
      for (const recipe of readRecipes(step)) {
        const known = passed.get(recipe.line);
        if (failed && !known) broken.add(recipe.line);
        if (!failed && !broken.has(recipe.line))
          passed.set(recipe.line, { recipe, sessions: (known?.sessions ?? new Set<number>()).add(id) });
      }
    }
  }
  const usual = [...passed.values()]
    .filter(({ recipe, sessions }) => sessions.size > 1 && isCheckOrBuild(recipe))
    .sort((a, b) => b.sessions.size - a.sessions.size || a.recipe.line.length - b.recipe.line.length)
    .map(({ recipe }) => recipe);
  // One form of each command is enough.
  const commands = listGroups(usual, ({ folder, command }) => `${folder} ${nameCommand(command)}`)
    .slice(0, COMMANDS_NAMED)
    .flatMap(([{ line }]) => (isInstructed(line) ? [] : `\`${quote(line, 40)}\``));
  const line = {
    text: `- Commands that work: ${commands.join(', ')}`,
    why: 'run in several recent sessions, and passed the last time',
  };
  return { name: 'sketch', heading: 'This project', share: 0.1, lines: commands.length > 0 ? [line] : [] };
}
