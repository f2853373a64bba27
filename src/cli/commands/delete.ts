import type { Command } from 'commander';
import { archiveMemories } from '../../core/memories/edit.ts';
import type { Cli } from '../cli.ts';
import { quoteMemory } from '../format.ts';
import { describe, type JsonOption, toIds } from '../options.ts';
import { printData } from '../output.ts';

export default function define(command: Command, cli: Cli): void {
  describe(command, 'Archive memories; they can be restored.', ['aml delete 12', 'aml delete 3 4 5'])
    .argument('<id...>', 'the memories', toIds)
    .action((ids: number[], options: JsonOption) => {
      const memories = archiveMemories(cli.open(), ids);
      printData(options, memories, () =>
        memories
          .map((memory) => `Archived ${quoteMemory(memory)}. To bring it back: aml restore ${memory.id}`)
          .join('\n'),
      );
    });
}
