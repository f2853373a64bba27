import type { CommandGroup } from '../command-group.ts';

export const browseCommands: CommandGroup = {
  heading: 'Browse',
  commands: { tui: () => import('../commands/tui.ts') },
};
