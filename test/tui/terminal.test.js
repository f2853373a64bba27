import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { createHome } from '../helpers/home.js';
import { amlLine, openTerminal } from '../helpers/terminal.js';
import { findMemory, openTui, seedHome } from './seed.js';

test('wide text keeps every column in line, at any size', async (context) => {
  const { home } = seedHome();
  home.storeAll([
    '中文很长'.repeat(100),
    '👩‍💻 ⚠️ 👍🏽 🇨🇳 e\u0301 emoji\tand a tab',
    `a${'字'.repeat(99)}`,
    'x'.repeat(5000),
  ]);
  const tui = await openTui(context, home, { size: [160, 50] });
  const separators = () =>
    tui
      .screen()
      .split('\n')
      .flatMap((line) => (line.includes('│') ? stringWidth(line.split('│')[0]) : []));
  expect(separators()).toEqual(Array(45).fill(89));
  for (const [columns, rows] of [
    [40, 12],
    [121, 30],
    [80, 24],
  ]) {
    tui.tmux('resize-window', '-x', `${columns}`, '-y', `${rows}`);
    await tui
      .watch(() =>
        tui
          .screen()
          .split('\n')
          .map((line, row) => (/^aml |q quit$/.test(line) ? row : -1))
          .filter((row) => row >= 0),
      )
      .toEqual([0, rows - 2]);
    await tui.watch(() => stringWidth(tui.screen().split('\n')[rows - 2])).toBe(columns);
  }
});

test('IME text, backspace and paste land at the cursor, and a paste fires no shortcut', async (context) => {
  const { home } = seedHome();
  const tui = await openTui(context, home);
  tui.paste('dq');
  tui.type('/你好，世界');
  tui.press('BSpace', 'BSpace');
  await tui.sees(/^\/ 你好，$/m);
  await tui.watch(() => tui.show('#{cursor_x},#{cursor_y}')).toBe('8,1');
  tui.press('Escape');
  await tui.misses('你好');
  tui.type('a头尾');
  tui.press('Left');
  tui.paste('one\nq two');
  tui.press('Enter');
  await tui.sees('Stored #5');
  expect(findMemory(home, 5).content).toBe('头one\nq two尾');
  expect(findMemory(home, 4).state).toBe('active');
});

test('no colour under NO_COLOR, no clearing between frames, and stored escapes do nothing', async (context) => {
  const { home } = seedHome();
  home.ok(['store', 'evil \x1b]2;owned\x07\x1b[2J\x1b[31m text']);
  const tui = await openTui(context, home, { env: { NO_COLOR: '1', CI: 'true' } });
  const record = home.resolve('output');
  tui.tmux('pipe-pane', `cat > '${record}'`);
  tui.type('jk?');
  await tui.sees('filter by tier');
  tui.type('qv');
  await tui.watch(() => existsSync(record) && readFileSync(record, 'utf8')).toContain('▌');
  expect(tui.screen()).toContain('evil');
  for (const sequence of ['[2J', '[3J', '[31m', '[38;', '[48;', ']2;'])
    expect(readFileSync(record, 'utf8')).not.toContain(`\x1b${sequence}`);
});

test('it speaks Chinese in a Chinese locale', async (context) => {
  const tui = await openTui(context, seedHome().home, { env: { LC_MESSAGES: 'zh_CN.UTF-8' } });
  await tui.sees(/\[记忆\][\s\S]*p 置顶/);
});

const signal = (name) => (tui) => process.kill(Number(execFileSync('pgrep', ['-P', tui.show('#{pane_pid}')])), name);

test.for([
  ['q', (tui) => tui.type('q'), 0],
  ['Ctrl-C', (tui) => tui.press('C-c'), 0],
  ['SIGTERM', signal('SIGTERM'), 143],
  ['a crash', signal('SIGUSR2'), 1],
])('the terminal is restored after %s', async ([, end, code], context) => {
  const { home } = seedHome();
  const crash = home.write('crash.cjs', "process.on('SIGUSR2', () => { throw new Error('planted'); });");
  const tui = openTerminal(context, home, amlLine('tui'), { env: { NODE_OPTIONS: `--require ${crash}` } });
  await tui.sees('q quit');
  end(tui);
  await tui.sees(new RegExp(`exit ${code}[\\s\\S]* icanon .* echo `));
  expect(tui.show('#{alternate_on} #{cursor_flag}')).toBe('0 1');
});

test('without a terminal it says so and exits 2', () => {
  expect(createHome().run(['tui'])).toMatchObject({ status: 2, stderr: expect.stringContaining('needs a terminal') });
});

test('ingest shows a progress bar on a terminal, and ends with one line', async (context) => {
  const { home } = seedHome();
  const terminal = openTerminal(context, home, `sleep 1; ${amlLine('--db', 'fresh.db', 'ingest')}`);
  terminal.tmux('pipe-pane', `cat > '${home.resolve('output')}'`);
  await terminal.sees(/^Read 2 new sessions.*\nexit 0/);
  await terminal.watch(() => readFileSync(home.resolve('output'), 'utf8')).toMatch(/Reading [█░]+ \d+%/);
});
