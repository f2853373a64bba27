import { join } from 'node:path';
import { removeTree } from '../../base/files/remove.ts';
import type { JsonObject } from '../../base/json.ts';
import type { Agent } from '../kit/agent.ts';
import { BRIDGED, findBridge } from '../kit/bridge.ts';
import { listHookWords, toMcpServer, toShellLine } from '../kit/self.ts';
import { kimiHome, kimiReader } from './reader.ts';

const SUBCOMMAND =
  /^(acp|doctor|export|fork|install-desktop|login|migrate|provider|rc|remote|server|session|update|upgrade|vis|web|-V)$/;
/** Kimi Code refuses an agent file beside these. */
const OWN_PROFILE = /^(-[Scr]|--(session|continue|resume|agent|agent-file))(=|$)/;
const EVENTS = ['SessionStart', 'UserPromptSubmit', 'PostCompact', 'Stop', 'SessionEnd'];
const OWN_HOOK = /integrations.kimi.bridge\.js/;

export const kimi: Agent = {
  ...BRIDGED,
  name: 'kimi',
  label: 'Kimi Code',
  reader: kimiReader,
  homeVariable: 'KIMI_CODE_HOME',
  instructionFiles: { project: ['AGENTS.md'], user: (env) => join(kimiHome(env), 'AGENTS.md') },
  afterInstall: 'Kimi Code shows what a hook adds, also in the output of `kimi -p`.',
  startsSession: ([first = '']) => !SUBCOMMAND.test(first),
  resume: (session) => ['--session', session],

  launch({ args, context, folder }) {
    const flag = args.find((word) => OWN_PROFILE.test(word));
    if (flag) return { args, limitation: `with ${flag}, Kimi Code takes no text for its system prompt` };
    // The file is a template, in which the context must name no variable.
    const body = `\${base_prompt}\n\n${context.replaceAll('${', '$ {')}`;
    const files = {
      'agent.md': `---\nname: aml\ndescription: The usual agent, with the user’s memory\n---\n${body}\n`,
    };
    return { args: ['--agent-file', join(folder, 'agent.md'), ...args], files, covers: 'context' };
  },

  listEntries(installation) {
    const home = kimiHome(installation.env);
    const [node = '', ...args] = listHookWords(installation, 'kimi');
    // On Windows, Kimi Code runs a hook in cmd.exe.
    const command = toShellLine([node, findBridge(installation, 'kimi'), home, ...args], installation.env.platform);
    const tables = EVENTS.map((event) => ({ event, command, timeout: 10 }));
    const isOwn = (hook: JsonObject): boolean => OWN_HOOK.test(String(hook.command));
    return [
      { type: 'toml-hooks', file: join(home, 'config.toml'), tables, isOwn },
      {
        type: 'json',
        file: join(home, 'mcp.json'),
        at: ['mcpServers', 'aml'],
        value: toMcpServer(installation),
        keepsParent: true,
      },
    ];
  },

  // The bridge keeps its marks here.
  removeLeftovers: ({ env }) => removeTree(join(kimiHome(env), 'aml-starts')),
};
