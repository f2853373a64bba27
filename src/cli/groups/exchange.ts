import type { CommandGroup } from '../command-group.ts';

export const exchangeCommands: CommandGroup = {
  heading: 'Other tools',
  commands: {
    mcp: () => import('../commands/mcp.ts'),
    import: () => import('../commands/import.ts'),
    export: () => import('../commands/export.ts'),
  },
};
