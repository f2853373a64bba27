import { join } from 'node:path';
import { asObject, asText } from '../../base/json.ts';
import type { Agent } from '../kit/agent.ts';
import { toHookGroups } from '../kit/hook-groups.ts';
import { toHookCommand, toMcpServer } from '../kit/self.ts';
import { geminiHome } from './files.ts';
import { geminiOneShot } from './one-shot.ts';
import { geminiReader } from './reader.ts';
import { readShellResult } from './tools.ts';

// PreCompress is left out: it fires before every call of the model.
const HOOKS = {
  SessionStart: 'start',
  BeforeAgent: 'prompt',
  AfterTool: 'tool',
  AfterAgent: 'capture',
  SessionEnd: 'end',
} as const;
const DIALECT = { shellTool: 'run_shell_command', timeout: () => 10_000 };
const SUBCOMMAND = /^(mcp|extensions?|skills?|hooks?|gemma|models)$/;
const LISTING_FLAG = /^(-[lv]|--list-(extensions|models|sessions)|--delete-session(=.*)?)$/;

export const gemini: Agent = {
  name: 'gemini',
  label: 'Gemini CLI',
  reader: geminiReader,
  oneShot: geminiOneShot,
  homeVariable: 'GEMINI_CLI_HOME',
  instructionFiles: { project: ['GEMINI.md'] },
  hooks: HOOKS,
  startsSession: (args) => !SUBCOMMAND.test(args[0] ?? '') && !args.some((word) => LISTING_FLAG.test(word)),
  resume: (session) => ['--resume', session],
  asksForTrust: true,

  launch({ args, context, folder }) {
    // Outside a code block, Gemini would take `@path` in a record for a file to import.
    const longestRun = (context.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2);
    const fence = '`'.repeat(longestRun + 1);
    const files = { 'GEMINI.md': `${fence}\n${context}\n${fence}\n` };
    return { args: ['--include-directories', folder, ...args], files, covers: 'context' };
  },

  readFailure({ tool_input, tool_response }) {
    const command = asText(asObject(tool_input).command);
    const { output, failed } = readShellResult(asText(asObject(tool_response).llmContent) ?? '');
    return command && failed ? { command, output } : undefined;
  },

  listEntries(installation) {
    const file = join(geminiHome(installation.env), 'settings.json');
    const groups = toHookGroups(HOOKS, DIALECT, (event) => toHookCommand(installation, gemini, event));
    return [
      { type: 'hooks', file, groups },
      { type: 'json', file, at: ['mcpServers', 'aml'], value: toMcpServer(installation) },
    ];
  },
};
