import type { CommandGroup } from '../command-group.ts';

export const housekeepingCommands: CommandGroup = {
  heading: 'Housekeeping',
  commands: {
    stats: () => import('../commands/stats.ts'),
    doctor: () => import('../commands/doctor.ts'),
    reindex: () => import('../commands/reindex.ts'),
    vacuum: () => import('../commands/vacuum.ts'),
    backup: () => import('../commands/backup.ts'),
    config: () => import('../commands/config.ts'),
    demo: () => import('../commands/demo.ts'),
    completions: () => import('../commands/completions.ts'),
  },
};
