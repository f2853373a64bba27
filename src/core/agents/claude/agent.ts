import { basename, join } from 'node:path';
import type { Environment } from '../../base/environment.ts';
import { readIfPossible } from '../../base/files/read-if-possible.ts';
import { asObject, asObjects, asText, parseObject } from '../../base/json.ts';
import type { Agent } from '../kit/agent.ts';
import { toHookGroups } from '../kit/hook-groups.ts';
import { isOwnHook, toHookCommand, toMcpServer } from '../kit/self.ts';
import { claudeHome } from './files.ts';
import { claudeOneShot } from './one-shot.ts';
import { claudeReader } from './reader.ts';

const HOOKS = {
  SessionStart: 'start',
  UserPromptSubmit: 'prompt',
  PreToolUse: 'edit',
  PostToolUseFailure: 'tool',
  Stop: 'capture',
  PreCompact: 'capture',
  SessionEnd: 'end',
} as const;
const INDEX_FILE = 'MEMORY.md';
const DIALECT = { shellTool: 'Bash|PowerShell', editTools: 'Edit|MultiEdit|Write|NotebookEdit', timeout: () => 10 };
const SUBCOMMAND =
  /^(accept-program|agents|attach|auth|auto-mode|config|doctor|gateway|import|install|kill|logs|mcp|migrate-installer|plugins?|purge|remote-control|respawn|rm|setup-token|stop|ultrareview|update|upgrade)$/;

export const claude: Agent = {
  name: 'claude',
  label: 'Claude Code',
  keepsShellFolder: true,
  reader: claudeReader,
  oneShot: claudeOneShot,
  homeVariable: 'CLAUDE_CONFIG_DIR',
  instructionFiles: {
    project: ['CLAUDE.md', '.claude/CLAUDE.md', 'CLAUDE.local.md'],
    user: (env) => join(claudeHome(env), 'CLAUDE.md'),
  },
  indexFile: INDEX_FILE,
  findLoadLimit: (file) => (basename(file) === INDEX_FILE ? { lines: 200, characters: 25_000 } : undefined),
  skillsFolder: (env) => join(claudeHome(env), 'skills'),
  mcpClientName: 'claude-code',
  hooks: HOOKS,
  takesHookArgs: true,
  startsSession: ([first = '']) => !SUBCOMMAND.test(first) && first !== '-v',
  resume: (session) => ['--resume', session],

  // A plugin, since --append-system-prompt is ignored on resume and a second --settings replaces the first.
  launch({ env, args, folder, mcp, hookCommand }) {
    const files: Record<string, string> = {
      '.claude-plugin/plugin.json': JSON.stringify({ name: 'aml' }),
      'hooks/hooks.json': JSON.stringify({ hooks: toHookGroups(HOOKS, DIALECT, hookCommand) }),
    };
    if (mcp && !isInstalled(env))
      files['.mcp.json'] = JSON.stringify({ mcpServers: { aml: { ...mcp, alwaysLoad: true } } });
    const hookless = args.find((word) => word === '--bare' || word === '--safe-mode');
    const limitation = hookless && `${hookless} switches hooks off`;
    return { args: ['--plugin-dir', folder, ...args], files, covers: 'hooks', limitation };
  },

  readEdit({ tool_input }) {
    const { file_path, notebook_path } = asObject(tool_input);
    return [asText(file_path ?? notebook_path) ?? []].flat();
  },

  readFailure({ tool_input, error, is_interrupt }) {
    const [command, output] = [asText(asObject(tool_input).command), asText(error)];
    return command && output && !is_interrupt ? { command, output } : undefined;
  },

  listEntries(installation) {
    const { env } = installation;
    const groups = toHookGroups(HOOKS, DIALECT, (event) => toHookCommand(installation, claude, event));
    const state = join(env.variables.CLAUDE_CONFIG_DIR ? claudeHome(env) : env.userHome, '.claude.json');
    return [
      { type: 'hooks', file: join(claudeHome(env), 'settings.json'), groups },
      {
        type: 'json',
        file: state,
        at: ['mcpServers', 'aml'],
        value: { ...toMcpServer(installation), alwaysLoad: true },
      },
    ];
  },
};

/** Told from the hooks, since the file that lists the MCP servers can be megabytes long. */
function isInstalled(env: Environment): boolean {
  const { hooks } = asObject(parseObject(readIfPossible(join(claudeHome(env), 'settings.json'))));
  return asObjects(asObject(hooks).SessionStart).some((group) => asObjects(group.hooks).some(isOwnHook));
}
