import type { CommandGroup } from '../command-group.ts';

export const exchangeCommands: CommandGroup = {
  heading: 'Other tools',
  commands: {
    import: () => import('../commands/import.ts'),
    export: () => import('../commands/export.ts'),
  },
};
