import type { Command } from 'commander';
import type { App } from '../core/app.ts';
import { listProposals } from '../core/consolidate/proposals.ts';
import { UsageError } from '../core/errors.ts';
import { toCount } from './options.ts';

export function takeProposals(command: Command): Command {
  const collect = (text: string, earlier: number[] = []): number[] => [...earlier, toCount(text.replace(/^#/, ''))];
  return command
    .argument('[proposal...]', 'their numbers in the inbox', collect)
    .option('--all', 'every proposal in the inbox');
}

export function chooseProposals(app: App, ids: number[], all: boolean | undefined): number[] {
  if (Boolean(all) === ids.length > 0) {
    throw new UsageError('Give either the numbers of proposals or --all.', 'To see them: aml inbox');
  }
  return all ? listProposals(app).map(({ id }) => id) : ids;
}
