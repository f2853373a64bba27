// Reads a recorded command together with the folder that the session's shell was left in.
import { findAgent } from '../../agents/agents.ts';
import { findLastFolder } from '../../base/text/shell/commands.ts';
import { listRecipes, type Recipe } from '../../base/text/shell/recipes.ts';
import type { Db } from '../../store/db/db.ts';
import type { StoredSession } from '../../store/history/history.ts';
import type { Step } from '../../store/history/steps.ts';

const MOVES_READ = 200;
const MOVES = /(?:^|[\s(;&])(?:cd|pushd) /;

/** Makes a function that lists the recipes of one of this session's commands. */
export function createRecipeReader(db: Db, { id, agent, cwd }: StoredSession): (step: Step) => Recipe[] {
  const sql = `SELECT id, target FROM actions WHERE session_id = ? AND kind = 'command' AND subagent IS NULL
    AND failed = 0 AND instr(target, 'cd ') ORDER BY id DESC LIMIT ${MOVES_READ}`;
  const lines = findAgent(agent)?.keepsShellFolder ? db.all<Pick<Step, 'id' | 'target'>>(sql, id) : [];
  const moves = lines.filter(({ target }) => MOVES.test(target));
  return (step) => {
    const move = step.subagent === null && !MOVES.test(step.target) && moves.find((one) => one.id < step.id);
    const folder = move && findLastFolder(move.target, cwd);
    return listRecipes(folder ? `cd "${folder}" && ${step.target}` : step.target, cwd);
  };
}
