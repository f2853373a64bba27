import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import Database from 'better-sqlite3';
import { expect, test } from 'vitest';
import { writeSession } from '../helpers/claude.js';
import { AML, createHome } from '../helpers/home.js';

test.each(
  [
    [['store', '  '], 2, 'The text is empty'],
    [['store', 'x', '--ttl', 'soon'], 2, 'not a duration'],
    [['store', 'x', '--importance', '7'], 2, 'from 0 to 1'],
    [['store', 'x'.repeat(100_001)], 2, 'at most 100000'],
    [['get', '99'], 1, 'no memory #99'],
    [['get', 'twelve'], 2, 'not a memory'],
    [['update', '1'], 2, 'Nothing to change'],
    [['update', '1', '--no-embed'], 2, 'Nothing to change'],
    [['list', '--colour'], 2, "unknown option '--colour'"],
    [['list', '-l', '0'], 2, 'whole number'],
    [['serch', 'x'], 2, 'Did you mean search?'],
    [['search', ' '], 2, 'query is empty'],
    [['search', 'x', '--since', '2026-02-30'], 2, 'not a time'],
    [['search', 'x', '--project', 'nowhere'], 1, 'no project "nowhere"'],
    [['show', 'abc'], 1, 'No session'],
    [['ingest', 'missing.jsonl'], 1, 'no file or folder'],
    [['ingest', '--agent', 'vim'], 2, 'It reads: claude'],
    [['config', 'set', 'search.mod', 'keyword'], 2, 'Did you mean search.mode?'],
    [['config', 'set', 'search.mode', 'fast'], 2, 'must be one of'],
  ].map(([args, status, cause]) => ({ args, status, cause })),
)('$cause: one line, and exit $status', ({ args, status, cause }) => {
  const home = createHome();
  home.ok(['store', 'something']);
  const result = home.run(args);
  expect(result).toMatchObject({ status, stdout: '', stderr: expect.stringMatching(/^aml: .*\n$/) });
  expect(result.stderr).toContain(cause);
});

test('a damaged store is named, with the remedy', () => {
  const home = createHome();
  home.write(home.db, 'not a database '.repeat(100));
  expect(home.run(['list'])).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/^aml: .*damaged.*doctor --fix\n$/),
  });
});

test.each([
  ['a store from a newer aml', 'PRAGMA application_id = 1634561073; PRAGMA user_version = 999', 'newer aml'],
  ['another program’s database', 'PRAGMA user_version = 1', 'another program'],
])('%s is refused untouched', (_, pragmas, cause) => {
  const home = createHome();
  const file = home.resolve('other.db');
  new Database(file).exec(`CREATE TABLE memories (id); ${pragmas}`).close();
  const before = readFileSync(file);
  expect(home.run(['--db', '~/other.db', 'store', 'x'])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(cause),
  });
  expect(readFileSync(file).equals(before)).toBe(true);
});

test('a closed pipe is silent', () => {
  const home = createHome();
  home.storeAll(Array.from({ length: 10 }, (_, index) => `${index} ${'word '.repeat(10_000)}`));
  const script = '"$0" "$1" list 2>errors | head -c 1; exit "$PIPESTATUS"';
  expect(
    execFileSync('bash', ['-c', script, process.execPath, AML], { env: home.env, cwd: home.path }).toString(),
  ).toBe('#');
  expect(readFileSync(home.resolve('errors'), 'utf8')).toBe('');
});

test('with an empty store, a command that reads says what it found and how to ingest it', () => {
  const home = createHome();
  expect(home.run(['list']).stderr).toContain('aml demo');
  writeSession(home, ['hello']);
  for (const args of [['list'], ['search', 'hello'], ['sessions'], ['stats'], ['projects']]) {
    expect(home.run([...args, '--json'])).toMatchObject({
      status: 0,
      stderr: expect.stringMatching(/Found 1 transcript.*aml ingest/s),
    });
  }
});

test('a mistyped --agent is warned of, and the command goes on', () => {
  const home = createHome();
  home.write('.agent-memory/config.toml', '[agents.helper]\ncommand = "helper"\n');
  for (const command of [['search', 'x'], ['sessions'], ['context']]) {
    expect(home.run([...command, '--agent', 'cluade', '--json'])).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/^[[{]/),
      stderr: expect.stringMatching(/no agent "cluade"\. Did you mean claude\? Known: claude, codex, .*helper/),
    });
  }
  for (const name of ['pi', 'helper']) expect(home.run(['sessions', '--agent', name]).stderr).not.toContain('no agent');
});
