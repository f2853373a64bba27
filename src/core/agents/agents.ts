import { UsageError } from '../errors.ts';
import { suggest } from '../text/spelling.ts';
import type { Agent } from './agent.ts';
import { claude } from './claude.ts';
import { cline } from './cline.ts';
import { codex } from './codex.ts';
import { cursor } from './cursor.ts';
import { gemini } from './gemini.ts';
import { hermes } from './hermes.ts';
import { opencode } from './opencode.ts';

export const AGENTS: readonly Agent[] = [claude, codex, gemini, hermes, cursor, cline, opencode];

export function findAgent(name: string): Agent | undefined {
  return AGENTS.find((agent) => agent.name === name.toLowerCase());
}

export function getAgent(name: string): Agent {
  const agent = findAgent(name);
  if (agent) return agent;
  const names = AGENTS.map((known) => known.name);
  throw new UsageError(`aml knows no agent "${name}".`, suggest(name, names) ?? `It knows: ${names.join(', ')}`);
}
