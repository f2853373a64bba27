import type { CommandGroup } from '../command-group.ts';

export const historyCommands: CommandGroup = {
  heading: 'History',
  commands: {
    ingest: () => import('../commands/ingest.ts'),
    sessions: () => import('../commands/sessions.ts'),
    show: () => import('../commands/show.ts'),
    projects: () => import('../commands/projects.ts'),
  },
};
