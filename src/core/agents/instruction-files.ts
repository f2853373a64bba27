// The files of instructions, such as CLAUDE.md, that agents load by themselves.
import { isAbsolute, join } from 'node:path';
import type { Environment } from '../base/environment.ts';
import { AGENTS, findAgent } from './agents.ts';

/** Their paths in a project, whether or not they exist. Without `agent`, every agent's count. */
export function listProjectInstructions(root: string | null, agent?: string): string[] {
  if (!root || !isAbsolute(root)) return [];
  const agents = agent === undefined ? AGENTS : [findAgent(agent)];
  const names = new Set(agents.flatMap((one) => one?.instructionFiles?.project ?? []));
  return [...names].map((name) => join(root, name));
}

/** The paths of the user's own, for all agents. */
export function listUserInstructions(env: Environment): string[] {
  return AGENTS.flatMap(({ instructionFiles }) => instructionFiles?.user?.(env) ?? []);
}
