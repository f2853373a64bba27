import { join } from 'node:path';
import { asObject, asText } from '../../base/json.ts';
import type { Agent } from '../kit/agent.ts';
import { toHookGroups } from '../kit/hook-groups.ts';
import { type McpServer, toHookCommand, toMcpServer } from '../kit/self.ts';
import { readOutput } from './events.ts';
import { copilotHome, copilotReader } from './reader.ts';

// Under Claude Code's names for the events, Copilot CLI sends their input in Claude Code's form too.
const HOOKS = {
  SessionStart: 'start',
  UserPromptSubmit: 'prompt',
  PostToolUse: 'tool',
  Stop: 'capture',
  SessionEnd: 'end',
} as const;
const DIALECT = { shellTool: 'Bash|bash|powershell', timeout: () => 10 };
const SUBCOMMAND =
  /^(app|completion|config|help|init|instruction|login|mcp|memories|plugin|sessions|skill|update|version|workflow|-v)$/;
const FOLDERS = 'COPILOT_CUSTOM_INSTRUCTIONS_DIRS';

export const copilot: Agent = {
  name: 'copilot',
  label: 'Copilot CLI',
  reader: copilotReader,
  homeVariable: 'COPILOT_HOME',
  instructionFiles: {
    project: ['AGENTS.md', 'CLAUDE.md', '.github/copilot-instructions.md'],
    user: (env) => join(copilotHome(env), 'copilot-instructions.md'),
  },
  hooks: HOOKS,
  takesBareContext: true,
  startsSession: ([first = '']) => !SUBCOMMAND.test(first),
  resume: (session) => [`--resume=${session}`],

  launch({ env, args, context, folder, mcp }) {
    const server = mcp ? ['--additional-mcp-config', JSON.stringify({ mcpServers: { aml: toEntry(mcp) } })] : [];
    return {
      args: [...server, ...args],
      files: { 'aml.instructions.md': context },
      variables: { [FOLDERS]: [env.variables[FOLDERS], folder].filter(Boolean).join(',') },
      covers: 'context',
      limitation: args.includes('--no-custom-instructions') ? '--no-custom-instructions leaves it out' : undefined,
    };
  },

  readFailure({ tool_input, tool_result }) {
    const command = asText(asObject(tool_input).command);
    const { output, failed } = readOutput(asText(asObject(tool_result).text_result_for_llm) ?? '');
    return command && failed ? { command, output } : undefined;
  },

  listEntries(installation) {
    const home = copilotHome(installation.env);
    const groups = toHookGroups(HOOKS, DIALECT, (event) => toHookCommand(installation, copilot, event));
    const value = toEntry(toMcpServer(installation));
    return [
      { type: 'hooks', file: join(home, 'hooks', 'aml.json'), groups },
      { type: 'json', file: join(home, 'mcp-config.json'), at: ['mcpServers', 'aml'], value, keepsParent: true },
    ];
  },
};

const toEntry = (server: McpServer): object => ({ type: 'local', ...server, tools: ['*'] });
