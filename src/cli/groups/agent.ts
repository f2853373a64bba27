import type { CommandGroup } from '../command-group.ts';

export const agentCommands: CommandGroup = {
  heading: 'Agents',
  commands: {},
};
