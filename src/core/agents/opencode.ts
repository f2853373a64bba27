import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { folderFromVariable } from '../environment.ts';
import type { Agent } from './agent.ts';
import { toMcpServer } from './self.ts';

export const opencode: Agent = {
  name: 'opencode',
  label: 'opencode',
  listEntries(installation) {
    const json = join(folderFromVariable(installation.env, 'XDG_CONFIG_HOME', '.config'), 'opencode', 'opencode.json');
    const { command, args, env } = toMcpServer(installation);
    const value = { type: 'local', command: [command, ...args], ...(env && { environment: env }) };
    return [{ type: 'json', file: existsSync(`${json}c`) ? `${json}c` : json, at: ['mcp', 'aml'], value }];
  },
};
