import type { Command } from 'commander';
import { type ChangeOptions, changeSettings } from '../change-settings.ts';
import type { Cli } from '../cli.ts';
import { describe } from '../options.ts';

export default function define(command: Command, cli: Cli): void {
  describe(command, 'Take out of an agent’s settings what `install` put in. The memory stays.', [
    'aml uninstall claude',
    'CODEX_HOME=~/工作/.codex aml uninstall codex',
  ])
    .argument('<agent>', 'as for install')
    .option('--dry-run', 'print what would be removed, and change nothing')
    .action((agent: string, options: ChangeOptions) => changeSettings(cli, agent, 'uninstall', options));
}
