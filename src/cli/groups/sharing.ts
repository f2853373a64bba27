import type { CommandGroup } from '../command-group.ts';

export const sharingCommands: CommandGroup = {
  heading: 'Other places',
  commands: {},
};
