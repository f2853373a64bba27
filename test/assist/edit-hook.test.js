import { expect, test } from 'vitest';
import { namesFile, namesFolderOf } from '../../src/core/base/text/names-file.ts';
import { callHook } from '../helpers/agents.js';
import { assistant, bash, tool, writeSession } from '../helpers/claude.js';
import { createHome } from '../helpers/home.js';

test.each([
  ['Never log in db.ts.', 'src/db.ts', true],
  ['别改`src/db.ts`里的连接池', 'src/db.ts', true],
  ['see @src\\db.ts:12', 'src/db.ts', true],
  ['/code/shop/src/db.ts is generated', 'src/db.ts', true],
  ['订单导出.py 要带 BOM', 'tools/订单导出.py', true],
  ['src/db.ts is generated', 'api/src/db.ts', true],
  ['src/db.ts is generated', 'vendor/x/src/db.ts', false],
  ['Never log in db.ts.', 'node_modules/x/db.ts', false],
  ['vendor/x/src/db.ts is patched', 'vendor/x/src/db.ts', true],
  ['old/db.ts is dead', 'src/db.ts', false],
  ['mydb.ts and db.tsx and db.ts.map', 'src/db.ts', false],
  ['index.ts only re-exports', 'src/cart/index.ts', false],
  ['cart/index.ts only re-exports', 'src/cart/index.ts', true],
  ['the build is slow', 'scripts/build', false],
])('%j names %s: %s', (text, path, expected) => {
  expect(namesFile(text, path)).toBe(expected);
});

test.each([
  ['Never edit what is in migrations/.', true],
  ['Never edit migrations/ by hand', true],
  ['db/migrations/*.sql is append-only', true],
  ['db/migrations/002.sql is slow', false],
  ['test/migrations/ is empty', false],
])('%j names a folder of the file: %s', (text, expected) => {
  expect(namesFolderOf(text, 'db/migrations/001.sql')).toBe(expected);
});

function setUp(toRecords = () => ['hello']) {
  const home = createHome();
  const cwd = home.repository('shop');
  const edit = (file) => tool('Edit', { file_path: `${cwd}/${file}` });
  const { session } = writeSession(home, toRecords(edit), { cwd });
  home.ok(['ingest']);
  const ask = (file, more) =>
    callHook(home, 'PreToolUse', { cwd, tool_input: { file_path: `${more?.cwd ?? cwd}/${file}` }, ...more });
  return { home, cwd, session, ask };
}

test('a session hears once of the memories about a file or its folder, in any worktree', () => {
  const { home, cwd, ask } = setUp();
  home.storeAll(['src/db.ts must not import the logger', 'Files in gen/ are generated', 'The cart is slow'], { cwd });
  home.storeAll(['db.ts belongs to the blog'], { cwd: home.repository('blog') });
  expect(ask('src/db.ts')).toMatch(/^<aml-context>\nOn record about src\/db.ts.*\n- #1 .*logger\n<\/aml-context>$/);
  for (const file of ['src/db.ts', 'src/cart.ts', '../elsewhere/src/db.ts']) expect(ask(file)).toBe('');
  expect(ask('src/db.ts', { agent_id: 'subagent' })).toContain('#1');
  home.ok(['config', 'set', 'hooks.context', 'false']);
  expect(ask('src/db.ts', { session_id: 'long' })).toContain('#1');
  callHook(home, 'SessionStart', { cwd, session_id: 'long', source: 'compact' });
  expect(ask('src/db.ts', { session_id: 'long' })).toContain('#1');
  expect(ask('gen/a.ts')).toContain('#2');
  expect(ask('gen/b.ts')).toBe('');
  home.git(cwd, 'worktree', 'add', '-q', '../tree');
  expect(ask('src/db.ts', { session_id: 'tree', cwd: home.resolve('tree') })).toContain('#1');
  expect(home.json(['told', '-l', '1'])).toMatchObject([{ event: 'edit', session: 'tree', ids: [1] }]);
});

test('a path that exists from the top means that file or folder, and no other that ends so', () => {
  const { home, cwd, ask } = setUp();
  home.storeAll(['src/db.ts must not import the logger', 'Files in gen/ are generated'], { cwd });
  for (const file of ['src/db.ts', 'gen/a.ts']) home.write(`shop/${file}`, '');
  expect([ask('api/src/db.ts'), ask('api/gen/a.ts')]).toEqual(['', '']);
  expect([ask('src/db.ts'), ask('gen/a.ts')]).toEqual([expect.stringContaining('#1'), expect.stringContaining('#2')]);
});

test('it does not repeat the start context, give what was archived, or speak when switched off', () => {
  const { home, cwd, ask } = setUp();
  home.storeAll(['src/db.ts must not import the logger', 'src/db.ts uses a pool'], { cwd });
  home.ok(['delete', '2']);
  expect(callHook(home, 'SessionStart', { cwd })).toContain('logger');
  expect(ask('src/db.ts')).toBe('');
  home.ok(['config', 'set', 'hooks.edit', 'false']);
  expect(ask('src/db.ts', { session_id: 'other' })).toBe('');
});

test('it gives other sessions’ decisions and reverted attempts about the file, and no ordinary edit', () => {
  const { session, ask } = setUp((edit) => [
    '我们决定只保留一个连接，因为 SQLite 会锁库',
    edit('db.ts'),
    assistant('改好了。'),
    'cache the prices',
    edit('prices.ts'),
    assistant('Prices are cached for a minute.'),
    'that shows stale prices, so roll back the cache',
    bash('git checkout -- prices.ts'),
    assistant('Done.'),
    'tidy up',
    ...['a.ts', 'retry.ts', 'plain.ts'].map(edit),
    assistant('We decided to drop the old flags. The delay in `retry.ts` is intentional, as the API throttles.'),
  ]);
  expect(ask('db.ts')).toMatch(/the user in session .*只保留一个连接/);
  expect(ask('prices.ts')).toContain('stale prices, so roll back the cache');
  expect(ask('retry.ts')).toMatch(/the agent in session [^\n]*\) The delay in `retry.ts` is intentional[^\n]*\n<\/aml/);
  for (const file of ['plain.ts', 'other/db.ts']) expect(ask(file)).toBe('');
  expect(ask('db.ts', { session_id: session })).toBe('');
});

test('Codex’s patch names its files from the working folder', () => {
  const { home, cwd } = setUp();
  home.storeAll(['src/db.ts must not import the logger'], { cwd });
  const command = '*** Begin Patch\n*** Add File: new.ts\n+1\n*** Update File: db.ts\n*** End Patch';
  const input = { cwd: home.folder('shop/src'), tool_input: { command } };
  expect(callHook(home, 'PreToolUse', input, { agent: 'codex' })).toContain('#1');
});
