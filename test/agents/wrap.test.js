import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { addStub, countIn, listCopies, lockStore, makeStoreReadOnly, startInTerminal } from '../helpers/agents.js';
import { assistant, slugOf, toLines, writeSession } from '../helpers/claude.js';
import { AML, createHome } from '../helpers/home.js';
import { needProgram } from '../helpers/needs.js';

const PRINT_ARGUMENTS = 'for word; do printf "[%s]" "$word"; done';
const ODD_ARGUMENTS = ['-p', '两个 词', '', '$HOME `id` {context}', '--json', '--', '--help'];
const bracket = (args) => args.map((word) => `[${word}]`).join('');

function setUp() {
  const home = createHome('测试 用户');
  const cwd = home.repository('shop');
  home.env.TMPDIR = home.folder('tmp');
  home.ok(['store', 'prices are in $& cents', '--pin'], { cwd });
  return { home, cwd };
}

test('arguments, stdin and the exit code pass through, one line is said, and nothing is left behind', () => {
  const { home, cwd } = setUp();
  addStub(home, 'claude', `shift 2; ${PRINT_ARGUMENTS}; cat; exit 7`);
  expect(home.run(['wrap', 'claude', ...ODD_ARGUMENTS], { cwd, input: 'piped' })).toEqual({
    status: 7,
    stdout: `${bracket(ODD_ARGUMENTS)}piped`,
    stderr: expect.stringMatching(/^aml: no earlier work is on record here; injected 1 memory \(\d+ tokens\)\.\n$/),
  });
  expect(readdirSync(home.env.TMPDIR)).toEqual([]);
  expect(existsSync(home.resolve('.claude'))).toBe(false);
  expect(home.git(cwd, 'status', '--porcelain')).toBe('');
});

test.for([
  ['claude', 'mcp', 'list'],
  ['claude', '--version'],
  ['codex', '-c', 'a=1', 'login'],
  ['codex', 'exec', '--help'],
  ['gemini', '--list-sessions'],
])('as an alias it leaves `%s %s` untouched', ([agent, ...args]) => {
  const home = createHome();
  addStub(home, agent, PRINT_ARGUMENTS);
  expect(home.run(['wrap', agent, ...args])).toEqual({ status: 0, stdout: bracket(args), stderr: '' });
  expect(existsSync(home.store)).toBe(false);
});

test('any other command gets a file and a placeholder, and config can describe an agent', () => {
  const { home, cwd } = setUp();
  expect(home.ok(['wrap', 'sh', '-c', 'cat "$AML_CONTEXT_FILE"'], { cwd })).toContain('prices are in $& cents');
  expect(home.ok(['wrap', 'echo', 'before {context}'], { cwd })).toMatch(/^before <aml-context>[\s\S]*\$& cents/);
  addStub(home, 'real-helper', `${PRINT_ARGUMENTS}; cat "$NOTES"`);
  home.write(
    '.agent-memory/config.toml',
    '[agents.helper]\ncommand = "real-helper"\nargs = ["--read", "{context_file}"]\nenv = ["NOTES={context_file}"]\n[agents.fork]\nlike = "claude"\n',
  );
  expect(home.ok(['wrap', 'helper', 'go'], { cwd })).toMatch(/^\[--read\]\[.*context\.md\]\[go\]<aml-context>/);
  expect(JSON.parse(home.ok(['wrap', '--dry-run', '--json', 'fork'], { cwd }))).toMatchObject({
    command: 'fork',
    args: ['--plugin-dir', expect.any(String)],
  });
});

test('--dry-run prints what would run, and runs nothing', () => {
  const { home, cwd } = setUp();
  addStub(home, 'codex', 'touch ran');
  home.write('.codex/config.toml', 'developer_instructions = "Mine first."\n');
  expect(home.ok(['wrap', '--dry-run', 'codex', 'exec', 'a b'], { cwd })).toMatch(
    / codex .*mcp_servers\.aml.*Mine first\.\\n\\n<aml-context>.* exec 'a b'\n/,
  );
  expect(home.ok(['wrap', '--dry-run', '--no-mcp', 'codex'], { cwd })).not.toContain('mcp_servers');
  expect(home.run(['wrap', '--dry-run', 'codex', 'resume', '--last'], { cwd }).stderr).toContain('only with a prompt');
  expect(home.ok(['wrap', '--dry-run', 'codex', '-C', 'shop'])).toContain('cents');
  expect(readdirSync(cwd)).toEqual(['.git']);
});

test('five sessions that echo the context leave no copy of it in the store', () => {
  const { home, cwd } = setUp();
  const transcripts = home.folder(`.claude/projects/${slugOf(cwd)}`);
  addStub(home, 'claude', `cat "$AML_CONTEXT_FILE"; echo x >> "$HOME/launches"; mv "$HOME"/*.jsonl '${transcripts}'`);
  for (let round = 0; round < 5; round++) {
    const given = home.ok(['context'], { cwd });
    const records = [`${given}\nquestion about tariffs ${round}`, assistant(`I was told ${given}`)];
    home.write(`s${round}.jsonl`, toLines(records, { cwd, session: `s${round}` }).join(''));
    home.ok(['wrap', 'claude'], { cwd });
    expect(home.json(['stats']).sessions).toBe(round + 1);
  }
  expect(home.search('tariffs').map(({ role }) => role)).toEqual(Array(5).fill('user'));
  expect(home.search('prices cents').map(({ type }) => type)).toEqual(['memory']);
  expect(listCopies(home, 'dated records')).toEqual([]);
});

test('an agent that calls aml’s hook and consolidation is launched once', () => {
  const { home, cwd } = setUp();
  addStub(
    home,
    'claude',
    `echo launched; echo {} | node '${AML}' hook claude Stop --wrapped; node '${AML}' consolidate`,
  );
  const { status, stdout } = home.run(['wrap', 'claude'], { cwd });
  expect([status, countIn(stdout, 'launched')]).toEqual([0, 1]);
});

test.for([
  ['corrupt', (home) => home.write(home.db, 'x'.repeat(9000)), /damaged/],
  ['locked', lockStore, /locked/],
  ['read-only', makeStoreReadOnly, /read-only/],
  ['misconfigured', (home) => home.write('.agent-memory/config.toml', '[[['), /not valid TOML/],
])('with a %s store the agent still starts, with one warning', ([, damage, warning]) => {
  const { home, cwd } = setUp();
  writeSession(home, ['not read yet'], { cwd });
  addStub(home, 'claude', `${PRINT_ARGUMENTS}; exit 7`);
  damage(home);
  const { status, stdout, stderr } = home.run(['wrap', 'claude', ...ODD_ARGUMENTS], { cwd });
  expect([status, stdout.endsWith(bracket(ODD_ARGUMENTS))]).toEqual([7, true]);
  expect(stderr.trim().split('\n')).toEqual([expect.stringMatching(warning)]);
});

test.for(['SIGTERM', 'SIGHUP', 'SIGINT'])('%s reaches the agent, and leaves no process or file', async (signal) => {
  const { home, cwd } = setUp();
  addStub(home, 'claude', 'echo $$; exec sleep 60');
  const running = home.start(['wrap', 'claude'], { cwd });
  running.child.stdout.once('data', () => running.child.kill(signal));
  const ended = await running;
  expect(ended.signal).toBe(signal);
  expect(() => process.kill(Number(ended.stdout), 0)).toThrow('ESRCH');
  expect(readdirSync(home.env.TMPDIR)).toEqual([]);
  home.ok(['store', 'the store is not locked']);
});

test('the agent has the terminal: its size, a resize, and one interrupt for one key press', async (context) => {
  needProgram(context, 'tmux', '-V');
  const { home, cwd } = setUp();
  const agent = `const say = (text) => require('fs').appendFileSync('log', text + ' ');
    process.on('SIGINT', () => say('interrupt')).stdout.on('resize', () => say(process.stdout.columns));
    process.stdin.on('data', () => say('end') ?? process.exit(3));
    say(process.stdout.columns)`;
  const log = () => expect.poll(() => readFileSync(`${cwd}/log`, 'utf8'), { timeout: 20_000 });
  const { tmux, readStatus } = startInTerminal(home, cwd, [process.execPath, AML, 'wrap', 'node', '-e', agent]);
  await log().toBe('91 ');
  tmux('resize-window', '-x', '70');
  await log().toBe('91 70 ');
  tmux('send-keys', 'C-c');
  await log().toContain('interrupt');
  tmux('send-keys', 'Enter');
  await log().toBe('91 70 interrupt end ');
  await expect.poll(readStatus, { timeout: 40_000 }).toBe('3');
});

test('a missing program, and a script that wraps itself, are one clear error', () => {
  const { home } = setUp();
  expect(home.run(['wrap', 'no-such-agent'])).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/^aml: Cannot start .*no such program.*\n$/),
  });
  addStub(home, 'claude', `exec node '${AML}' wrap -q claude`);
  expect(home.run(['wrap', '-q', 'claude'])).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/^aml: .*keeps starting.*\n$/),
  });
});

test('resume reopens a session in its own agent and folder, or says why it cannot', () => {
  const { home, cwd } = setUp();
  addStub(home, 'claude', `pwd; shift 2; ${PRINT_ARGUMENTS}`);
  writeSession(home, ['add coupons'], { cwd, session: 'abc-123' });
  writeSession(home, ['old work'], { cwd: '/code/gone', session: 'def-456' });
  home.ok(['ingest']);
  expect(home.ok(['resume', 'abc', '--', '-p', '继续'])).toBe(`${cwd}\n[--resume][abc-123][-p][继续]`);
  expect(home.run(['resume', 'def'])).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/is gone.*aml show def-456/),
  });
});

test('Gemini CLI gets the same folder each time, unless a running launch holds it', () => {
  const home = createHome();
  home.ok(['store', 'prices are in cents', '--pin']);
  const inner = `NESTED=1 '${process.execPath}' '${AML}' wrap gemini`;
  addStub(home, 'gemini', `[ -n "$NESTED" ] || ${inner}; echo "$2" $(ls "$2") $(grep -c cents "$2/GEMINI.md")`);
  const left = home.write(`${home.store}/launches/1/aml/left-by-a-kill.md`, 'prices are in cents');
  const expected = [2, 1].map((number) => `${home.store}/launches/${number}/aml GEMINI.md 1\n`).join('');
  expect([home.ok(['wrap', 'gemini']), home.ok(['wrap', 'gemini'])]).toEqual([expected, expected]);
  home.write(left, 'prices are in cents');
  home.ok(['purge', '--matching', 'in cents', '--yes']);
  expect(home.storeFilesWith('in cents')).toEqual([]);
});
