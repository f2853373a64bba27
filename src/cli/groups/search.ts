import type { CommandGroup } from '../command-group.ts';

export const searchCommands: CommandGroup = {
  heading: 'Find',
  commands: {
    search: () => import('../commands/search.ts'),
    related: () => import('../commands/related.ts'),
    embed: () => import('../commands/embed.ts'),
  },
};
