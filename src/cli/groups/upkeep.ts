import type { CommandGroup } from '../command-group.ts';

export const upkeepCommands: CommandGroup = {
  heading: 'Upkeep',
  commands: {},
};
