import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { createHome } from '../helpers/home.js';
import { amlLine, openTerminal } from '../helpers/terminal.js';

test('in 80 columns a long Chinese row takes one line, and its columns stand under those of the others', async (context) => {
  const home = createHome();
  home.storeAll(['仓库盘点，'.repeat(40), `a${'账'.repeat(90)}`, 'plain '.repeat(40), '短']);
  const tui = openTerminal(context, home, amlLine('tui'));
  await tui.sees('q quit');
  const lines = tui.screen().split('\n');
  const rows = lines.slice(2, 6);
  expect(rows.map((row) => /#\d/.exec(row)?.[0])).toEqual(['#4', '#3', '#2', '#1']);
  expect(rows.map((row) => /global/.test(row))).toEqual([true, true, true, true]);
  expect(new Set(rows.map((row) => stringWidth(row.split('global')[0]))).size).toBe(1);
  expect(lines.filter((line) => line.startsWith('─')).map((line) => stringWidth(line))).toEqual([80, 80]);
});
