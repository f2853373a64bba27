import type { CommandGroup } from '../command-group.ts';

export const sharingCommands: CommandGroup = {
  heading: 'Other places',
  commands: {
    vault: () => import('../commands/vault.ts'),
    sync: () => import('../commands/sync.ts'),
    serve: () => import('../commands/serve.ts'),
  },
};
