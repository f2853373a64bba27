import type { CommandGroup } from '../command-group.ts';

export const memoryCommands: CommandGroup = {
  heading: 'Memories',
  commands: {
    store: () => import('../commands/store.ts'),
    get: () => import('../commands/get.ts'),
    list: () => import('../commands/list.ts'),
    update: () => import('../commands/update.ts'),
    delete: () => import('../commands/delete.ts'),
    restore: () => import('../commands/restore.ts'),
    clean: () => import('../commands/clean.ts'),
    pin: () => import('../commands/pin.ts'),
    unpin: () => import('../commands/unpin.ts'),
  },
};
