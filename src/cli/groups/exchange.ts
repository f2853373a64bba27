import type { CommandGroup } from '../command-group.ts';

export const exchangeCommands: CommandGroup = {
  heading: 'Other tools',
  commands: {},
};
