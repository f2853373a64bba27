import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { callHook } from '../helpers/agents.js';
import { assistant, writeSession } from '../helpers/claude.js';
import { createHome } from '../helpers/home.js';
import { say, withStore } from '../helpers/upkeep.js';
import { findMemory, openTui, seedHome } from './seed.js';

test('it opens on the current project, on its sessions while it has no memories, and elsewhere on all', async (context) => {
  const home = createHome();
  const [shop, blog] = ['shop', 'blog', 'new'].map((name) => home.repository(name));
  say(home, 'Tune the quokka cache', { cwd: shop });
  say(home, 'Draft the wombat post', { cwd: blog });
  home.ok(['ingest']);
  home.storeAll(['Posts are in AsciiDoc'], { cwd: blog });
  const tui = await openTui(context, home);
  await tui.sees(/\[Sessions\].*shop · 1\n.*\n.*quokka/);
  expect(tui.screen()).not.toContain('wombat');
  tui.type('P\r');
  await tui.sees('wombat');
  for (const cwd of ['blog', 'new']) await (await openTui(context, home, { cwd })).sees(/\[Memories\][\s\S]*AsciiDoc/);
});

test('memories, sessions and choices match fuzzily', async (context) => {
  const tui = await openTui(context, seedHome().home);
  tui.type('/stgslp\r');
  await tui.sees(/· 1\n.*\n> #4 .*Staging/);
  tui.type('2/tnqkk\r');
  await tui.sees(/· 1\n.*\n> .*Tune the quokka/);
  tui.type('1');
  tui.press('Escape');
  await tui.sees('Docker');
  tui.type('c/usrprf\r');
  await tui.sees(/user_pref · 1\n/);
});

test('a rule and a proposal show their evidence, and Enter opens that conversation', async (context) => {
  const home = createHome();
  const cwd = home.repository('shop');
  const rule = 'From now on sign every release tag.';
  say(home, ['Fix the cart total', `The build is green. ${rule}`], { cwd, time: '2026-03-02T09:00:00Z' });
  say(home, ['Speed up the importer', rule], { cwd, time: '2026-03-09T09:00:00Z' });
  home.ok(['consolidate']);
  const tui = await openTui(context, home);
  await tui.sees(/You said it in 2 sessions\s+2026-03-09 From now on.*\s+2026-03-02 …From now on/);
  tui.press('Enter');
  await tui.sees(/Speed up the importer[\s\S]*▌ From now on/);
  tui.type('qwj\r');
  await tui.sees(/Fix the cart total[\s\S]*▌ The build is green/);

  home.storeAll(['The dev server uses port 3000', 'The dev server uses port 8080'], { cwd });
  home.ok(['consolidate']);
  const { id } = home.json(['inbox'])[0].after[0];
  const evidence = JSON.stringify(findMemory(home, 1).evidence.slice(0, 1));
  withStore(home, (db) => db.prepare('UPDATE memories SET evidence = ? WHERE id = ?').run(evidence, id));
  tui.type('3/dvsrv\r');
  await tui.sees(/\[Inbox[\s\S]*You said it in 1 session\s+2026-03-02/);
  tui.press('Enter');
  await tui.sees('▌ The build is green');
});

test('the reader jumps between prompts, and draws a table within its width', async (context) => {
  const home = createHome();
  const table = `Results:\n| file | 说明 | ms |\n|---|---|--:|\n| \`a|b.ts\` | ${'很长的说明'.repeat(12)} | 7 |\n| **c.ts** | short | 120 |`;
  const filler = assistant('filler\n\n'.repeat(40));
  writeSession(home, ['first request', filler, 'second request', assistant(table), 'third request'], {
    cwd: home.repository('shop'),
  });
  home.ok(['ingest']);
  const tui = await openTui(context, home);
  tui.type('\r]');
  await tui.sees(/▌ second request[\s\S]*file +│ 说明 +│ +ms\n +─+┼─+┼─+\n +a\|b\.ts │ 很长.*│ {3}7\n/);
  const rows = tui.screen().match(/.*│.*│/g);
  expect(new Set(rows.map((row) => stringWidth(row))).size).toBe(1);
  tui.type(']]');
  await tui.sees(/▌ third request[\s\S]*No more prompts/);
  tui.type('[[');
  await tui.sees('▌ first request');
});

test('the chart covers the time that has activity, however long ago, and ignores a wrong clock', async (context) => {
  const home = createHome();
  const cwd = home.repository('shop');
  for (const day of ['2024-01-10', '2024-05-01', '2024-08-20', '2099-01-01'])
    say(home, `work on ${day}`, { cwd, time: `${day}T09:00:00Z` });
  home.ok(['ingest']);
  const tui = await openTui(context, home);
  tui.type('6');
  await tui.sees(/2024-01-10 to 2024-08-20, up to 2 messages in 6 days\n█ +█ +█\n/);
});

test('one key corrects, archives or silences a line that an agent was told', async (context) => {
  const { home, cwd } = seedHome();
  const start = (session_id) => callHook(home, 'SessionStart', { cwd, session_id });
  const line = /^- (?!#).*quokka.*/m.exec(start('first'))[0];
  const tui = await openTui(context, home);
  tui.type('7/Staging\re, but not on Fridays\r');
  await tui.sees(/at the start {2}claude · first[\s\S]*now: Staging sleeps at night, but not on Fridays/);
  tui.press('Escape');
  await tui.misses('/ Staging');
  tui.type('/Docker\rd');
  await tui.sees('(archived)');
  tui.press('Escape');
  await tui.misses('/ Docker');
  tui.type(`/${line.slice(2)}\rd`);
  await tui.sees('(silenced)');
  const second = start('second');
  expect(second).toContain('not on Fridays');
  for (const text of [second, home.ok(['context'], { cwd })])
    for (const gone of ['Docker', line]) expect(text).not.toContain(gone);
  tui.type('u');
  await tui.sees('may be told this line again');
  expect(start('third')).toContain(line);
});
