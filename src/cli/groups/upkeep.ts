import type { CommandGroup } from '../command-group.ts';

export const upkeepCommands: CommandGroup = {
  heading: 'Upkeep',
  commands: {
    consolidate: () => import('../commands/consolidate.ts'),
    schedule: () => import('../commands/schedule.ts'),
    inbox: () => import('../commands/inbox.ts'),
    accept: () => import('../commands/accept.ts'),
    reject: () => import('../commands/reject.ts'),
    log: () => import('../commands/log.ts'),
    undo: () => import('../commands/undo.ts'),
    skills: () => import('../commands/skills.ts'),
    purge: () => import('../commands/purge.ts'),
  },
};
