import { join } from 'node:path';
import type { Agent } from '../kit/agent.ts';
import { BRIDGED, toPluginEntry } from '../kit/bridge.ts';
import { toMcpServer } from '../kit/self.ts';
import { piHome, piReader } from './reader.ts';

const SUBCOMMAND = /^(auth|config|install|list|mcp|remove|uninstall|update|-v)$/;

export const pi: Agent = {
  ...BRIDGED,
  name: 'pi',
  label: 'Pi',
  reader: piReader,
  homeVariable: 'PI_CODING_AGENT_DIR',
  instructionFiles: { project: ['AGENTS.md'], user: (env) => join(piHome(env), 'AGENTS.md') },
  startsSession: ([first = '']) => !SUBCOMMAND.test(first),
  resume: (session) => ['--session', session],

  // An extension, since --append-system-prompt would hide the user's APPEND_SYSTEM.md.
  launch({ args, context, folder, mcp }) {
    const extension = `export default (pi) => {
  pi.on('before_agent_start', (event) => ({ systemPrompt: event.systemPrompt + ${JSON.stringify(`\n\n${context}`)} }));
  ${mcp ? `pi.registerMcpServer?.('aml', ${JSON.stringify({ ...mcp, exposure: 'direct' })});` : ''}
};
`;
    return {
      args: ['--extension', join(folder, 'aml.js'), ...args],
      files: { 'aml.js': extension },
      covers: 'context',
    };
  },

  listEntries(installation) {
    const value = { ...toMcpServer(installation), exposure: 'direct' };
    const home = piHome(installation.env);
    return [
      { type: 'json', file: join(home, 'mcp.json'), at: ['mcpServers', 'aml'], value, keepsParent: true },
      toPluginEntry(installation, { agent: 'pi', bridge: 'pi', file: join(home, 'extensions', 'aml.js') }),
    ];
  },
};
