import type { CommandGroup } from '../command-group.ts';

export const searchCommands: CommandGroup = {
  heading: 'Find',
  commands: {
    search: () => import('../commands/search.ts'),
  },
};
