import type { Environment } from '../../base/environment.ts';
import type { JsonObject } from '../../base/json.ts';
import type { OneShot } from './one-shot.ts';
import type { AgentReader } from './reader.ts';
import type { HookCommand, Installation, McpServer } from './self.ts';

/** All that aml knows about one agent: how to read its history, start it and set it up. */
export interface Agent {
  /** Also the name of its program. */
  name: string;
  /** For people, such as `Claude Code`. */
  label: string;
  /** Reads its transcripts and memory files. */
  reader?: AgentReader;
  /** The environment variable that moves its home. A scheduled job must be given it too. */
  homeVariable?: string;
  /** The files of instructions that it loads: paths inside a project, and the user's own file. */
  instructionFiles?: { project: string[]; user?(env: Environment): string };
  /** How much of one of its memory files it loads, if it stops somewhere. */
  findLoadLimit?(file: string): LoadLimit | undefined;
  /** The name of the memory file that lists the others in its folder. */
  indexFile?: string;
  /** The folder in which it looks for the user's own skills. */
  skillsFolder?(env: Environment): string;
  /** The part of its MCP client's name that identifies it, if that is not simply `name`. */
  mcpClientName?: string;
  /** It may start an MCP server outside the project that it works in. */
  startsServersElsewhere?: boolean;
  /** False for arguments that start no session, such as `mcp list`. `--help` and `--version` never get here. */
  startsSession?(args: string[]): boolean;
  /** The folder that the arguments tell it to work in, if they name one. */
  readFolder?(args: string[]): string | undefined;
  /** How one launch gets the context. Without it, the agent is wrapped like any other command. */
  launch?(request: LaunchRequest): Launch;
  /** It asks the person to trust a launch's folder, and remembers the answer by the folder's path. */
  asksForTrust?: boolean;
  /** How it serves as the writer. */
  oneShot?: OneShot;
  /** The arguments that reopen a session. */
  resume?(session: string): string[];
  /** What each of its hook events is used for. */
  hooks?: Record<string, HookPurpose>;
  /** The files that are about to change, out of what the `edit` hook was given. */
  readEdit?(input: JsonObject): string[];
  /** The field of the `prompt` hook's input that has the person's words. Without it there, the hook says nothing. */
  promptField?: string;
  /** For an agent that also runs another one's hooks: whether a hook's input is its own. */
  ownsHookInput?(input: JsonObject): boolean;
  /** It reads `additionalContext` at the top of a hook's reply, and not under `hookSpecificOutput`. */
  takesBareContext?: boolean;
  /** A hook can be a program with `args`, in place of a shell line. */
  takesHookArgs?: boolean;
  /** The command that failed, out of what the `tool` hook was given. */
  readFailure?(input: JsonObject): { command: string; output: string } | undefined;
  /** Its shell stays in the folder that an earlier command entered, except in a subagent. */
  keepsShellFolder?: boolean;
  /** What `install` adds to its settings, and `uninstall` takes out. */
  listEntries?(installation: Installation): SettingsEntry[];
  /** Clears away what the agent itself made of aml's files, if those are gone. */
  removeLeftovers?(installation: Installation): void;
  /** What the user still has to do after `install`. */
  afterInstall?: string;
}

export interface LoadLimit {
  lines?: number;
  characters: number;
}

export type HookPurpose = 'start' | 'prompt' | 'edit' | 'tool' | 'capture' | 'end';

export interface LaunchRequest {
  env: Environment;
  /** The user's own. */
  args: string[];
  context: string;
  /** Private, and removed afterwards. It holds `Launch.files` and nothing else. */
  folder: string;
  /** Undefined where it is switched off. */
  mcp: McpServer | undefined;
  /** How a hook of this launch is started. */
  hookCommand(event: string): HookCommand;
}

export interface Launch {
  /** All of them, the user's included. */
  args: string[];
  variables?: Record<string, string>;
  /** Contents by path in the folder. */
  files?: Record<string, string>;
  /** What this launch already provides: the context, or all the hooks. Installed hooks then skip that work. */
  covers?: 'context' | 'hooks';
  /** Why the agent will not see the context. */
  limitation?: string;
}

/** `json` and `toml` are MCP servers. `keepsParent` is for a file that a client may reject without its list of servers. */
export type SettingsEntry = { file: string } & (
  | { type: 'json'; at: string[]; value: unknown; keepsParent?: boolean }
  /** Groups by event, under `hooks`, beside the user's own. */
  | { type: 'hooks'; groups: Record<string, JsonObject[]> }
  | { type: 'toml'; at: string[]; value: JsonObject }
  /** `[[hooks]]` tables, beside the user's own. */
  | { type: 'toml-hooks'; tables: JsonObject[]; isOwn(hook: JsonObject): boolean }
  | { type: 'yaml'; at: [section: string, key: string]; value: string }
  /** Any other file. Both get its text, empty if there is none, and give the new text; an empty one deletes it. */
  | { type: 'text'; add(text: string): string; remove(text: string): string }
);
