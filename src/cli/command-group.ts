import type { Command } from 'commander';
import type { Cli } from './cli.ts';

/** The default export of each file in commands/. */
export type DefineCommand = (command: Command, cli: Cli) => void;

/** Commands that help lists together. Each is loaded only when it runs. */
export interface CommandGroup {
  heading: string;
  commands: Record<string, () => Promise<{ default: DefineCommand }>>;
}
