// An agent whose hooks are not in Claude Code's form gets a bridge from integrations/, which calls `aml hook` for it.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { AmlError } from '../../base/errors.ts';
import { asText, type JsonObject } from '../../base/json.ts';
import type { Agent, SettingsEntry } from './agent.ts';
import { findIntegration, type Installation, listHookWords } from './self.ts';

const HEADING = '// Written by `aml install`, and removed by `aml uninstall`.';

/** The events that bridges send, and their input. */
export const BRIDGED = {
  hooks: {
    SessionStart: 'start',
    UserPromptSubmit: 'prompt',
    Edit: 'edit',
    Failure: 'tool',
    Stop: 'capture',
    SessionEnd: 'end',
  },
  readEdit: ({ files }) => [files].flat().flatMap((file) => asText(file) ?? []),
  readFailure: ({ command, output }) =>
    typeof command === 'string' ? { command, output: asText(output) ?? '' } : undefined,
} satisfies Partial<Agent>;

export function findBridge(installation: Installation, folder: string): string {
  return join(findIntegration(installation, folder), 'bridge.js');
}

export function refusePlugin(): never {
  throw new AmlError('it is a plugin that aml did not write', 'Rename that plugin, and try again.');
}

/** The plugin's file only loads the bridge, so it follows an upgrade of aml, and does nothing once aml is gone. */
export function toPluginEntry(
  installation: Installation,
  { agent, bridge, file, settings }: { agent: string; bridge: string; file: string; settings?: JsonObject },
): SettingsEntry {
  const url = pathToFileURL(findBridge(installation, bridge)).href;
  const code = `${HEADING}
const settings = ${JSON.stringify({ command: listHookWords(installation, agent), ...settings })};
export default (host) => import(${JSON.stringify(url)}).then(({ connect }) => connect(settings, host), () => ({}));
`;
  return {
    type: 'text',
    file,
    add(text) {
      return text && !text.startsWith(HEADING) ? refusePlugin() : code;
    },
    remove: (text) => (text.startsWith(HEADING) ? '' : text),
  };
}
