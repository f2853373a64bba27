import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Environment } from '../../base/environment.ts';
import { AmlError, UsageError } from '../../base/errors.ts';
import { writeAtomically } from '../../base/files/write-atomically.ts';
import { hashText } from '../../base/hash.ts';
import type { App } from '../../store/app.ts';
import { listProposals } from '../../store/memories/proposals.ts';
import { acceptProposals } from '../../store/memories/settle.ts';
import { renderSkill, type Skill } from '../../store/memories/skill.ts';
import { AGENTS, getAgent } from '../agents.ts';

/** The names of the agents that load skills. */
export const SKILL_AGENTS = AGENTS.filter(({ skillsFolder }) => skillsFolder).map(({ name }) => name);

export interface Installed {
  agent: string;
  file: string;
  /** `outdated`: the skill has changed since. `edited`: the file is not as aml wrote it, or is someone else's. */
  status: 'current' | 'outdated' | 'edited';
}

/** The last line of a file that aml wrote holds a hash of the rest. */
const toSeal = (text: string): string => `\n<!-- aml ${hashText(text).slice(0, 12)} -->\n`;

function findFile(env: Environment, agent: string, { name }: Skill): string {
  const folder = getAgent(agent).skillsFolder?.(env);
  if (!folder) throw new UsageError(`${agent} loads no skills.`, `These do: ${SKILL_AGENTS.join(', ')}`);
  return join(folder, name, 'SKILL.md');
}

export function listInstalled(env: Environment, skill: Skill): Installed[] {
  return SKILL_AGENTS.flatMap((agent): Installed[] => {
    const file = findFile(env, agent, skill);
    if (!existsSync(file)) return [];
    const whole = readFileSync(file, 'utf8');
    const text = whole.slice(0, -toSeal('').length);
    if (whole !== text + toSeal(text)) return [{ agent, file, status: 'edited' }];
    return [{ agent, file, status: text === renderSkill(skill) ? 'current' : 'outdated' }];
  });
}

/** Writes the skill where the agent looks for the user's own, which also accepts a draft. */
export function installSkill(app: App, skill: Skill, agent: string, { force = false } = {}): Installed {
  const file = findFile(app.env, agent, skill);
  if (!force && listInstalled(app.env, skill).some((one) => one.agent === agent && one.status === 'edited')) {
    throw new AmlError(`${file} was edited, or is not aml's.`, 'It was left as it is. To replace it, add --force.');
  }
  const text = renderSkill(skill);
  mkdirSync(dirname(file), { recursive: true });
  writeAtomically(file, text + toSeal(text));
  const waiting = listProposals(app).filter(({ action, after }) => action === 'add' && after[0]?.id === skill.id);
  acceptProposals(
    app,
    waiting.map(({ id }) => id),
  );
  return { agent, file, status: 'current' };
}
