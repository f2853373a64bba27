import { amount, flag, text, texts } from '../config/setting.ts';

export const agentSettings = {
  'context.budget': amount(2000, 'The most tokens that an agent is given at its start', 100),
  'hooks.context': flag(true, 'After `install`, give the context at the start and after compaction'),
  'hooks.capture': flag(true, 'Read the transcript after each turn, before compaction and at the end'),
  'hooks.recall': flag(true, 'Add a few lines to a prompt that clearly touches something on record'),
  'hooks.fix': flag(true, 'After a failed command, say what overcame that error before'),
  'hooks.nudge': flag(true, 'Now and then, ask the agent to store new preferences, corrections and conventions'),
  'hooks.nudge_seconds': amount(300, 'The least time between two such requests'),
  'wrap.mcp': flag(true, 'Give a wrapped agent aml’s MCP tools'),
  'agents.*.command': text('', 'The program that `aml wrap NAME` starts'),
  'agents.*.args': texts([], 'Arguments before the user’s own; {context} and {context_file} are filled in'),
  'agents.*.env': texts([], 'Variables for it, as NAME=VALUE, with the same placeholders'),
  'agents.*.like': text('', 'A built-in agent whose way of taking context it shares, such as claude'),
};
