import { existsSync, lstatSync, readdirSync, readFileSync, rmdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Environment } from '../../base/environment.ts';
import { removeTree } from '../../base/files/remove.ts';
import type { Agent, SettingsEntry } from '../kit/agent.ts';
import { refusePlugin } from '../kit/bridge.ts';
import { findIntegration, toMcpServer } from '../kit/self.ts';
import { hermesHome } from './files.ts';
import { hermesReader } from './reader.ts';

const PLUGIN_FILES = ['__init__.py', 'connection.py', 'plugin.yaml'];
/** Tells the provider how to start this aml. */
const COMMAND_FILE = 'aml.json';
/** Tells a copy of the provider from another plugin of the same name. */
const HEADING = '"""aml as a Hermes';
const OPTIONS_WITH_VALUES =
  /^(-[pmtszrq]|--(profile|model|provider|toolsets|skills|oneshot|resume|query|continue)|-c)$/;

const toPluginFolder = (home: string): string => join(home, 'plugins', 'aml');

export const hermes: Agent = {
  name: 'hermes',
  label: 'Hermes',
  reader: hermesReader,
  homeVariable: 'HERMES_HOME',
  findLoadLimit: (file) => ({ characters: basename(file) === 'USER.md' ? 1375 : 2200 }),
  skillsFolder: (env) => join(hermesHome(env), 'skills'),
  afterInstall: 'Start Hermes anew; `hermes memory status` then shows aml.',
  startsSession: (args) =>
    [undefined, 'chat'].includes(
      args.find((word, index) => !word.startsWith('-') && !OPTIONS_WITH_VALUES.test(args[index - 1] ?? '')),
    ),
  resume: (session) => ['--resume', session],

  launch({ env, args, context }) {
    const home = findActiveHome(env, args);
    const config = readIfThere(join(home, 'config.yaml'));
    // The provider takes the context from AML_CONTEXT_FILE.
    if (/\bprovider["']?: *["']?aml\b/.test(config) && existsSync(join(toPluginFolder(home), '__init__.py')))
      return { args };
    // Either variable hides the setting of the same name, so the one that the user has not set is used.
    const hasHint = !env.variables.HERMES_ENVIRONMENT_HINT && /^ +environment_hint: *(?!''|""|#)\S/m.test(config);
    const name = hasHint ? 'HERMES_EPHEMERAL_SYSTEM_PROMPT' : 'HERMES_ENVIRONMENT_HINT';
    const isResumed = args.some((word) => /^(-[rc]|--(resume|continue)(=.*)?)$/.test(word));
    return {
      args,
      variables: { [name]: [env.variables[name], context].filter(Boolean).join('\n\n') },
      limitation:
        isResumed && !hasHint
          ? 'Hermes keeps a resumed session’s first system prompt. For recall in every turn: aml install hermes'
          : undefined,
    };
  },

  listEntries(installation) {
    const home = findActiveHome(installation.env, []);
    const main = join(toPluginFolder(home), '__init__.py');
    if (existsSync(main) && !existsSync(join(dirname(main), COMMAND_FILE)) && !readIfThere(main).startsWith(HEADING))
      return [{ type: 'text', file: main, add: refusePlugin, remove: (text) => text }];
    const shipped = findIntegration(installation, 'hermes');
    const own = (name: string, read: () => string): SettingsEntry => ({
      type: 'text',
      file: join(toPluginFolder(home), name),
      add: read,
      remove: () => '',
    });
    return [
      ...PLUGIN_FILES.map((name) => own(name, () => readFileSync(join(shipped, name), 'utf8'))),
      own(COMMAND_FILE, () => `${JSON.stringify(toMcpServer(installation), null, 2)}\n`),
      { type: 'yaml', file: join(home, 'config.yaml'), at: ['memory', 'provider'], value: 'aml' },
    ];
  },

  removeLeftovers({ env }) {
    const folder = toPluginFolder(findActiveHome(env, []));
    if (!existsSync(folder) || existsSync(join(folder, '__init__.py'))) return;
    removeTree(join(folder, '__pycache__'));
    if (lstatSync(folder).isDirectory() && readdirSync(folder).length === 0) rmdirSync(folder);
  },
};

/** The home of the profile that `-p` or `hermes profile use` chose. */
function findActiveHome(env: Environment, args: string[]): string {
  const home = hermesHome(env);
  const isProfile = basename(dirname(home)) === 'profiles';
  const root = isProfile ? dirname(dirname(home)) : home;
  const named = args.find((_, index) => /^(-p|--profile)$/.test(args[index - 1] ?? ''));
  const profile = named ?? (isProfile ? basename(home) : readIfThere(join(root, 'active_profile')).trim());
  return /^[\w-]+$/.test(profile) && profile !== 'default' ? join(root, 'profiles', profile) : root;
}

function readIfThere(file: string): string {
  return existsSync(file) ? readFileSync(file, 'utf8') : '';
}
