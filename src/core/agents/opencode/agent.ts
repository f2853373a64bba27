import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { folderFromVariable } from '../../base/environment.ts';
import { asObject, type JsonObject, parseObject } from '../../base/json.ts';
import type { Agent } from '../kit/agent.ts';
import { BRIDGED, toPluginEntry } from '../kit/bridge.ts';
import { type McpServer, toMcpServer } from '../kit/self.ts';
import { createReader } from './reader.ts';

/** The first arguments with which opencode starts no session. */
const SUBCOMMAND =
  /^(agent|auth|completion|db|debug|export|import|mcp|models|providers|session|stats|uninstall|upgrade|-v)$/;

export const opencode = createAgent('opencode', 'opencode');
/** Kilo is a fork of opencode under other names. */
export const kilo = createAgent('kilo', 'Kilo');

function createAgent(name: string, label: string): Agent {
  const variable = `${name.toUpperCase()}_CONFIG_CONTENT`;
  const reader = createReader(name);
  return {
    ...BRIDGED,
    name,
    label,
    reader,
    homeVariable: 'XDG_DATA_HOME',
    instructionFiles: { project: ['AGENTS.md'] },
    afterInstall: `With any plugin, ${label} waits at its start until it has fetched its own package from npm. Where npm is out of reach, set npm_config_offline=true.`,
    startsSession: ([first = '']) => !SUBCOMMAND.test(first),
    resume: (session) => ['--session', session],

    // opencode merges the settings in this variable into the user's, and joins the lists of instructions.
    launch({ env, args, context, folder, mcp }) {
      const own = parseObject(env.variables[variable] ?? '') ?? {};
      const settings = {
        ...own,
        instructions: [own.instructions ?? [], join(folder, 'context.md')].flat(),
        ...(mcp && { mcp: { ...asObject(own.mcp), aml: toEntry(mcp) } }),
      };
      return {
        args,
        files: { 'context.md': context },
        variables: { [variable]: JSON.stringify(settings) },
        covers: 'context',
      };
    },

    listEntries(installation) {
      const folder = join(folderFromVariable(installation.env, 'XDG_CONFIG_HOME', '.config'), name);
      const json = join(folder, `${name}.json`);
      const file = existsSync(`${json}c`) ? `${json}c` : json;
      const settings = { database: join(reader.home(installation.env), `${name}.db`) };
      return [
        { type: 'json', file, at: ['mcp', 'aml'], value: toEntry(toMcpServer(installation)) },
        toPluginEntry(installation, {
          agent: name,
          bridge: 'opencode',
          file: join(folder, 'plugins', 'aml.js'),
          settings,
        }),
      ];
    },
  };
}

function toEntry({ command, args, env }: McpServer): JsonObject {
  return { type: 'local', command: [command, ...args], ...(env && { environment: env }) };
}
