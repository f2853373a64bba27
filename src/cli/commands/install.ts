import type { Command } from 'commander';
import { AGENTS } from '../../core/agents/agents.ts';
import { type ChangeOptions, changeSettings } from '../change-settings.ts';
import type { Cli } from '../cli.ts';
import { describe } from '../options.ts';

export default function define(command: Command, cli: Cli): void {
  describe(command, 'Set an agent up for good, so that it has its memory in an IDE too.', [
    'aml install claude --dry-run',
    'aml --db ~/工作.db install codex',
  ])
    .argument('<agent>', AGENTS.map(({ name }) => name).join(', '))
    .option('--dry-run', 'print what would be added, and change nothing')
    .action((agent: string, options: ChangeOptions) => changeSettings(cli, agent, 'install', options));
}
