import { expect } from 'vitest';
import { countIn, listCopies } from './agents.js';
import { assistant, bash, tool, writeSession } from './claude.js';
import { runClient, toText } from './clients.js';

const PIN = '回答一律用中文';
const FAILING = 'node missing-tool.js';
const RULE = 'From now on always use pnpm, never npm.';

/**
 * Installs aml for a real client that has a bridge, and checks each hook through what the model is sent.
 * `calls` gives the tool calls that write a file and run a command, if the client takes notes on those.
 */
export function checkBridge(home, cwd, name, { ask, calls }) {
  home.ok(['store', PIN, '--pin'], { cwd });
  const error = `Error: Cannot find module '${cwd}/missing-tool.js'`;
  const fix = [bash(FAILING, error, { failed: true }), bash('make generate-tools'), bash(FAILING)];
  const attempt = [
    tool('Edit', { file_path: `${cwd}/ledger.py` }),
    assistant('I reverted the lazy pool, since it deadlocked the workers.'),
  ];
  writeSession(home, ['make the pool lazy', ...attempt, 'run the tool', ...fix, assistant('It runs.')], {
    cwd,
    entrypoint: 'sdk-cli',
  });
  home.ok(['install', name]);

  const replies = calls?.(`${cwd}/ledger.py`, FAILING).map(([tool, input]) => ({ tool, input }));
  const { sent, requests } = runClient(home, [name, ...ask, RULE], { cwd, replies });
  expect([countIn(toText(requests[0]), PIN), countIn(sent, PIN)]).toEqual([1, 1]);
  const told = home.json(['told']).filter(({ agent }) => agent === name);
  expect(told.map(({ event }) => event).reverse()).toEqual(['start', 'prompt', ...(calls ? ['edit', 'failure'] : [])]);
  for (const { text } of told) expect(sent).toContain(text);
  expect(home.json(['stats']).agents[name]).toBe(1);

  expect(countIn(runClient(home, ['aml', 'wrap', name, ...ask, 'go on'], { cwd }).sent, PIN)).toBe(1);
  expect(['dated records', 'was overcome', 'On record about'].flatMap((text) => listCopies(home, text))).toEqual([]);
  return { requests };
}
