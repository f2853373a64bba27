import { expect, test } from 'vitest';
import { addStub } from '../../helpers/agents.js';
import { assistant, bash, tool, writeSession } from '../../helpers/claude.js';
import { createHome } from '../../helpers/home.js';
import { amlLine, openTerminal } from '../../helpers/terminal.js';

function setUp() {
  const home = createHome();
  const cwd = home.repository('shop');
  const records = [
    'Speed up the price list. We decided to keep the cache in the process.',
    assistant('I tried an LRU of rows, but it lost the order of the tiers.'),
    tool('Edit', { file_path: `${cwd}/prices.js` }),
    assistant('The price list is now cached as a whole.'),
    'expire it when a tier changes',
    tool('TodoWrite', { todos: [{ content: 'Test the expiry', status: 'pending' }] }),
    bash('npm test', 'Error: expiry is not a function', { failed: true }),
  ];
  writeSession(home, records, { cwd, session: 'aaa-1' });
  writeSession(home, ['翻译结账页面', tool('Edit', { file_path: `${cwd}/zh.js` })], {
    cwd,
    session: 'bbb-2',
    time: '2026-03-03',
  });
  return { home, cwd };
}

test('context --from gives that session’s goal, decisions, dead ends and open work, and not the latest’s', () => {
  const { home, cwd } = setUp();
  const text = home.ok(['context', '--from', 'aaa'], { cwd });
  expect(text).toContain('so the work may be unfinished');
  expect(text.split('\n').filter((line) => line.startsWith('- '))).toEqual([
    '- First request: Speed up the price list. We decided to keep the cache in the process.',
    '- Decided: We decided to keep the cache in the process.',
    '- Dead end: I tried an LRU of rows, but it lost the order of the tiers.',
    '- Last request: expire it when a tier changes',
    '- Answer before that: The price list is now cached as a whole.',
    '- Open to-do: Test the expiry',
    '- Files edited: prices.js (now missing)',
    '- Last error: `npm test` gave: Error: expiry is not a function',
  ]);
  expect(home.ok(['context', '--from', 'aaa'], { cwd: home.folder('elsewhere') })).toContain('Test the expiry');
});

test('wrap --from hands it to the agent, and starts none for a session that is unknown', () => {
  const { home, cwd } = setUp();
  addStub(home, 'codex', 'echo "$@"');
  expect(home.ok(['wrap', '--from', 'aaa', 'codex'], { cwd })).toMatch(/Work handed over to you.*Dead end/s);
  expect(home.run(['wrap', '--from', 'zzz', 'codex'], { cwd })).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringContaining('aml sessions'),
  });
});

test('resume without an id offers a picker, and the agent then has the keyboard', async (context) => {
  const { home, cwd } = setUp();
  home.ok(['ingest']);
  addStub(home, 'claude', 'echo "got $*" | tail -c 20; read line; echo "typed $line"');
  expect(home.run(['resume'], { cwd })).toMatchObject({ status: 2, stderr: expect.stringContaining('aml sessions') });
  const cancelled = openTerminal(context, home, amlLine('resume'), { cwd });
  await cancelled.sees(/翻译结账页面.*claude · shop[\s\S]*Speed up/);
  cancelled.press('Escape');
  await cancelled.sees(/^exit 0/);
  const terminal = openTerminal(context, home, amlLine('resume'), { cwd });
  await terminal.sees('Speed up');
  terminal.type('price');
  await terminal.misses('翻译');
  terminal.press('Enter');
  await terminal.sees('--resume aaa-1');
  terminal.press('h', 'i', 'Enter');
  await terminal.sees(/typed hi\nexit 0/);
});
