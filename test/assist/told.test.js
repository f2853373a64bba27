import Database from 'better-sqlite3';
import { expect, test } from 'vitest';
import { loadSilenced, setSilenced } from '../../src/core/store/told/silence.ts';
import { addStub, callHook, lockStore } from '../helpers/agents.js';
import { assistant, writeSession } from '../helpers/claude.js';
import { createHome } from '../helpers/home.js';
import { connectMcp } from '../helpers/mcp.js';

function setUp() {
  const home = createHome();
  const [shop, blog] = ['shop', 'blog'].map((name) => home.repository(name));
  home.storeAll(['导出的 CSV 要带 BOM，否则 Excel 会乱码'], { cwd: shop });
  home.storeAll(['Posts are written in AsciiDoc'], { cwd: blog });
  return { home, shop, blog, listTold: (...flags) => home.json(['told', ...flags]) };
}

test('what hooks give is on record word for word, and a silent hook leaves none', () => {
  const { home, shop, blog, listTold } = setUp();
  expect(home.run(['told']).stderr).toContain('aml install');
  const context = callHook(home, 'SessionStart', { cwd: blog, session_id: 'first' });
  const recall = callHook(home, 'UserPromptSubmit', { cwd: shop, session_id: 'second', prompt: 'Excel 打开是乱码' });
  callHook(home, 'UserPromptSubmit', { cwd: shop, session_id: 'second', prompt: '谢谢' });
  home.ok(['context'], { cwd: shop });
  expect(listTold()).toMatchObject([
    { agent: 'claude', session: 'second', event: 'prompt', text: recall, ids: [1], project: shop },
    { agent: 'claude', session: 'first', event: 'start', text: context, ids: [2], projectName: 'blog' },
  ]);
  expect(listTold('--session', 'fir')).toMatchObject([{ event: 'start' }]);
  expect(listTold('-l', '1')).toMatchObject([{ event: 'prompt' }]);
  expect(home.json(['told', '--project'], { cwd: blog })).toMatchObject([{ event: 'start' }]);
  expect(home.ok(['told', '--project', 'shop'])).toMatch(/on a prompt {2}claude {2}second {2}shop\n.*\n {2}- #1 .*BOM/);
});

test('a wrapped agent’s context is recorded once, by the launch or by its hook', () => {
  const { home, shop, listTold } = setUp();
  for (const agent of ['claude', 'other']) addStub(home, agent, 'true');
  home.ok(['wrap', 'claude'], { cwd: shop });
  home.ok(['wrap', '--dry-run', 'other'], { cwd: shop });
  expect(listTold()).toEqual([]);
  home.ok(['wrap', 'other'], { cwd: shop });
  expect(listTold()).toMatchObject([{ agent: 'other', session: null, event: 'start', ids: [1] }]);
});

test('the reply of a tool that reads is recorded', async () => {
  const { home, shop, listTold } = setUp();
  const mcp = await connectMcp(home, { cwd: shop, name: 'claude-code' });
  await mcp.call('store_memory', { content: 'Prices are in cents' });
  const text = await mcp.text('search_memory', { query: 'Excel' });
  expect(listTold()).toMatchObject([{ agent: 'claude', event: 'mcp:search_memory', text, ids: [1] }]);
});

test('the record is bounded, and a locked store costs the record and not the context', () => {
  const { home, shop, listTold } = setUp();
  const db = new Database(home.db);
  db.exec(`WITH RECURSIVE counter (n) AS (VALUES (1) UNION SELECT n + 1 FROM counter WHERE n < 1200)
           INSERT INTO told (time, agent, event, text) SELECT n, 'claude', 'start', n FROM counter`);
  db.close();
  callHook(home, 'SessionStart', { cwd: shop });
  expect(listTold('-l', '5000')).toHaveLength(1000);
  lockStore(home);
  expect(callHook(home, 'SessionStart', { cwd: shop, session_id: 'locked' })).toContain('BOM');
  expect(listTold('--session', 'locked')).toEqual([]);
});

const LONG = `Zorblax pays late. ${'The invoices go out again each week. '.repeat(200)}`;

test.for([
  ['a memory that was told in part', () => ['--memory', '3']],
  ['words that were cut off', () => ['--matching', 'late. The invoices go out again each week. The invoices']],
  ['a project', () => ['--project', 'shop']],
  ['a session that another was told of', (session) => ['--session', session]],
  ['old history that was told later', () => ['--before', '2026-04-01']],
])('a purge of %s reaches the record, and spares another project’s', ([name, toFlags]) => {
  const { home, shop, blog, listTold } = setUp();
  const isMemory = /memory|words/.test(name);
  if (isMemory) home.storeAll([LONG], { cwd: shop });
  const request = isMemory ? 'port the importer' : 'port the importer for Zorblax';
  const { session } = writeSession(home, [request, assistant('The importer is half done.')], { cwd: shop });
  expect(callHook(home, 'SessionStart', { cwd: shop })).toContain('Zorblax');
  callHook(home, 'SessionStart', { cwd: blog });
  home.ok(['backup']);
  home.ok(['purge', ...toFlags(session), '--yes']);
  expect(home.storeFilesWith('Zorblax')).toEqual([]);
  expect(listTold()).toMatchObject([{ projectName: 'blog' }]);
});

test.for([
  ['- (2026-03-02) Keep cents.', '- (2026-03-02, the agent in session 3f2a “Prices (again) wrong”) Keep cents.', true],
  ['- Decided: Keep cents.', '- (2026-03-02, the user in session 3f2a) Keep cents.', true],
  ['- (2026-03-02) Keep cents.', '- (2026-03-02) Keep euros.', false],
  [
    'Session 3f2a (claude, 2026-03-02), last active just now.',
    'Session 3f2a (claude, 2026-03-02), last active 2 days ago.',
    true,
  ],
  [
    'Session 3f2a (claude, 2026-03-02), last active just now.',
    'Session 7c1e (claude, 2026-03-02), last active just now.',
    false,
  ],
])('silencing %s silences %s: %s', ([line, other, expected]) => {
  const hashes = [];
  const db = { run: (_, hash) => hashes.push(hash), column: () => hashes };
  setSilenced(db, line, true);
  expect(loadSilenced(db)(other)).toBe(expected);
});
