// How agents start this same aml, on this same store, whatever their PATH and environment.
import { existsSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import type { Environment, Paths } from '../../base/environment.ts';
import { asObject, type JsonObject } from '../../base/json.ts';

export interface Installation {
  env: Environment;
  paths: Paths;
}

export interface McpServer {
  command: string;
  args: string[];
  env?: Record<string, string>;
}

/** A line that a shell splits back into exactly these words. */
export function toShellLine(words: readonly string[], platform: NodeJS.Platform): string {
  const quoteWord = (word: string): string => {
    if (/^[\w@+=:,./-]+$/.test(word)) return word;
    return platform === 'win32' ? `"${word.replaceAll('"', '\\"')}"` : `'${word.replaceAll("'", `'\\''`)}'`;
  };
  return words.map(quoteWord).join(' ');
}

/** PowerShell takes a quoted first word for a string, unless `&` comes before it. */
export function toPowerShellLine(words: readonly string[]): string {
  return ['&', ...words.map((word) => (/^(?:--)?[a-z]+$/i.test(word) ? word : quoteForPowerShell(word)))].join(' ');
}

/** To PowerShell, curly quotes are quotes too. */
export function quoteForPowerShell(text: string): string {
  return `'${text.replaceAll(/['‘’‚‛]/g, '$&$&')}'`;
}

/** The folder of what this aml ships for one agent. */
export function findIntegration({ env }: Installation, name: string): string {
  return join(dirname(env.self[1]), '..', 'integrations', name);
}

function listStoreFlags({ paths }: Installation): string[] {
  return paths.isDefaultDb ? [] : ['--db', paths.db];
}

function listHomeFlags({ env, paths }: Installation): string[] {
  return env.variables.AML_HOME ? ['--home', paths.home] : [];
}

/** The words of `aml hook AGENT`, for a caller that adds the event. */
export function listHookWords(installation: Installation, agent: string): string[] {
  return [...installation.env.self, ...listStoreFlags(installation), 'hook', agent, ...listHomeFlags(installation)];
}

/** With `args`, no shell is involved. */
export interface HookCommand {
  command: string;
  args?: string[];
}

/** On Windows, agents run a hook's line in PowerShell. One that can do without a shell is spared its slow start. */
export function toHookCommand(
  installation: Installation,
  { name, takesHookArgs }: { name: string; takesHookArgs?: boolean },
  event: string,
  flags: string[] = [],
): HookCommand {
  const { env } = installation;
  const [node, script] = env.self;
  const home = listHomeFlags(installation);
  const args = [script, ...listStoreFlags(installation), 'hook', name, event, ...home, ...flags];
  if (env.platform !== 'win32') return { command: toShellLine([node, ...args], env.platform) };
  return takesHookArgs ? { command: node, args } : { command: toPowerShellLine([node, ...args]) };
}

/** Also true of a hook that an aml in another place wrote. */
export function isOwnHook({ command, args }: JsonObject = {}): boolean {
  return /\baml(?:\.cjs)?['"]? (?:--db .+ )?hook \w+ \w/.test([command, args].flat().join(' '));
}

/** aml by its name, its path or a package for npx, then any options, then `mcp`. A package in a scope is someone else's. */
const RUNS_SERVER =
  /(?<![\w.-]|(?:^| )@[\w.-]+\/)aml(?:\.(?:cjs|cmd|exe|ps1|git)|-[\d.]+\.tgz)?(?:[@#]\S+)?['"]? +(?:-.+ )?mcp(?![\w.-])/i;

/** Whether an entry among MCP servers names a program or an address, and that is not aml. */
export function isOtherServer(entry: unknown): boolean {
  // Cline rewrites its entries into this form.
  const { command, args, url, httpUrl, serverUrl } = { ...asObject(entry), ...asObject(asObject(entry).transport) };
  return command ? !RUNS_SERVER.test([command, args].flat().join(' ')) : Boolean(url ?? httpUrl ?? serverUrl);
}

export function toMcpServer(installation: Installation, flags: string[] = []): McpServer {
  const { env, paths } = installation;
  const [node, script] = env.self;
  // Clients start a server with few of their own variables.
  const variables = {
    ...(env.variables.AML_HOME && { AML_HOME: paths.home }),
    ...(env.variables.AML_MODELS_DIR && { AML_MODELS_DIR: paths.models }),
  };
  const args = [script, ...listStoreFlags(installation), 'mcp', ...flags];
  return { command: node, args, ...(Object.keys(variables).length > 0 && { env: variables }) };
}

export function isOnPath({ variables }: Environment, program = 'aml'): boolean {
  return (variables.PATH ?? '').split(delimiter).some((folder) => folder && existsSync(join(folder, program)));
}

/** What an agent types in a shell to run aml: its bare name where that works. */
export function describeSelf(installation: Installation): string {
  const { env, paths } = installation;
  // A line that begins with a quoted path is an error in PowerShell.
  const node = env.platform === 'win32' && isOnPath(env, 'node.exe') ? 'node' : env.self[0];
  const program = isOnPath(env) ? ['aml'] : [node, env.self[1]];
  const line = toShellLine([...program, ...listStoreFlags(installation)], env.platform);
  if (!env.isHomeUnexported) return line;
  // No one way of setting a variable suits all of Windows' shells.
  if (env.platform === 'win32') return toShellLine([...program, '--db', paths.db], env.platform);
  return `AML_HOME=${toShellLine([paths.home], env.platform)} ${line}`;
}
