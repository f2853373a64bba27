import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { countIn, listCopies, startInTerminal } from '../helpers/agents.js';
import { checkBridge } from '../helpers/bridged.js';
import { assistant, bash, tool, writeSession } from '../helpers/claude.js';
import { addClients, addQwen, besideMock, CODEX_CONFIG, runClient, toText } from '../helpers/clients.js';
import { createHome } from '../helpers/home.js';
import { needProgram } from '../helpers/needs.js';

const PIN = '价格一律以分为单位, see @./notes.md';
const FAILING = 'node missing-tool.js';

function setUp(context) {
  const home = createHome('测试 用户');
  addClients(context, home);
  const cwd = home.repository('shop');
  home.ok(['store', PIN, '--pin'], { cwd });
  return { home, cwd, run: (command, options) => runClient(home, command, { cwd, ...options }) };
}

/** An earlier run in which `FAILING` was overcome. It is headless, or it would be where we left off over the later ones. */
function recordFix(home, cwd) {
  const error = `Error: Cannot find module '${cwd}/missing-tool.js'`;
  writeSession(
    home,
    ['run the tool', bash(FAILING, error, { failed: true }), bash('make generate-tools'), bash(FAILING)],
    { cwd, entrypoint: 'sdk-cli' },
  );
}

function skipOnboarding(home, cwd) {
  const state = {
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: ['dummy'] },
    projects: { [cwd]: { hasTrustDialogAccepted: true } },
  };
  home.write('.claude.json', JSON.stringify(state));
}

test('work begun in Claude Code goes on in Codex, in a worktree', (context) => {
  const { home, cwd, run } = setUp(context);
  const replies = [
    { tool: 'TaskCreate', input: { subject: '给导出补上测试', description: 'test it' } },
    { tool: 'Write', input: { file_path: `${cwd}/export.py`, content: 'print(1)\n' } },
    { text: '导出写好了。' },
  ];
  const env = { CLAUDE_CODE_ENABLE_TASKS: '1', CLAUDE_CODE_ENABLE_TODO_TOOLS: '1' };
  run(['aml', 'wrap', 'claude', '--permission-mode', 'acceptEdits', '-p', '写一个订单导出脚本'], { replies, env });
  home.git(cwd, 'worktree', 'add', '-q', '../tree');
  home.write('.codex/config.toml', `developer_instructions = "House rules."\n${CODEX_CONFIG}`);
  // Codex does not wait for a server that is not required.
  const { sent, requests } = run(
    ['aml', 'wrap', 'codex', 'exec', '-c', 'mcp_servers.aml.required=true', '继续刚刚的工作'],
    {
      cwd: 'tree',
    },
  );
  for (const part of [
    'House rules.',
    PIN,
    'Last request: 写一个订单导出脚本',
    'Open to-do: 给导出补上测试',
    'Files edited: export.py',
  ]) {
    expect(sent).toContain(part);
  }
  expect(requests[0]).toContain('mcp__aml');
  expect(home.json(['stats']).agents).toEqual({ claude: 1, codex: 1 });
});

test('Claude Code gets pins, the last request, tools and fixes; five sessions leave no copy in the store', (context) => {
  const { home, cwd, run } = setUp(context);
  recordFix(home, cwd);
  home.ok(['config', 'set', 'hooks.nudge_seconds', '0']);
  const replies = [{ tool: 'Bash', input: { command: FAILING } }];
  const first = run(['aml', 'wrap', 'claude', '--allowedTools=Bash', '-p', 'rename the cart module'], { replies });
  expect(first.sent).toMatch(/Ran: make generate-tools/);
  expect(first.sent).toContain('lasting preference');
  expect(first.requests[0]).toContain('mcp__plugin_aml_aml__');
  for (const round of [1, 2, 3]) {
    const { sent } = run(['aml', 'wrap', 'claude', '-p', `polish the cart, pass ${round}`]);
    expect(sent).toContain(PIN);
    expect(sent).toContain(round === 1 ? 'rename the cart module' : `polish the cart, pass ${round - 1}`);
  }
  home.ok(['store', 'pinned after the session began', '--pin'], { cwd });
  expect(run(['aml', 'resume', home.json(['sessions'])[0].session, '--', '-p', 'go on']).sent).toContain(
    'pinned after the session began',
  );
  expect(['dated records', 'lasting preference', 'was overcome'].flatMap((text) => listCopies(home, text))).toEqual([]);
  expect(home.search('价格').map(({ type }) => type)).toEqual(['memory']);
});

test('Claude Code is handed an older session, and told plainly that the latest has landed', (context) => {
  const { home, cwd, run } = setUp(context);
  const older = ['cache the price list', assistant('I tried Redis, but it lost the order of the tiers.')];
  const { session } = writeSession(home, older, { cwd });
  const latest = [
    'add gift cards',
    tool('Edit', { file_path: `${cwd}/gift.js` }),
    assistant('Gift cards can now be redeemed.'),
  ];
  writeSession(home, latest, { cwd, gitBranch: 'main', time: Date.now() - 3_600_000 });
  home.write('shop/gift.js', '');
  home.git(cwd, 'add', '.');
  home.git(cwd, 'commit', '-qm', 'Add gift cards');
  expect(run(['aml', 'wrap', 'claude', '-p', 'hi']).sent).toMatch(
    /add gift cards → Gift cards can now be redeemed. This work has probably landed/,
  );
  const { sent } = run(['aml', 'wrap', '--from', session.slice(0, 8), 'claude', '-p', 'go on']);
  expect(sent).toMatch(/handed over to you.*Dead end: I tried Redis/s);
  expect(sent).not.toContain('can now be redeemed');
});

test('a symptom that is typed into Claude Code again brings the earlier fix to the model', (context) => {
  const { home, cwd, run } = setUp(context);
  const [symptom, fix] = ['the checkout page hangs on Safari', 'A lookbehind in the validator made WebKit throw.'];
  const turns = [symptom, assistant(fix), 'bump the version', assistant('It is 2.1 now.')];
  const { session } = writeSession(home, turns, { cwd });
  const { sent } = run(['aml', 'wrap', 'claude', '-p', `${symptom} again`]);
  expect(sent).toMatch(new RegExp(`the agent in session ${session.slice(0, 13)}.*${fix}`));
});

test('Claude Code gets the context once after install, wrapped or not, and none after uninstall', (context) => {
  const { home, run } = setUp(context);
  home.ok(['install', 'claude']);
  for (const command of [['claude'], ['aml', 'wrap', 'claude']]) {
    const { sent, requests } = run([...command, '-p', 'tidy the routes']);
    expect(countIn(sent, PIN)).toBe(1);
    expect(new Set(requests[0].match(/mcp__\w*aml__/g))).toEqual(new Set(['mcp__aml__']));
  }
  expect(home.json(['stats']).sessions).toBe(2);
  home.ok(['uninstall', 'claude']);
  expect(run(['claude', '-p', 'tidy the routes']).sent).not.toContain(PIN);
});

test('Claude Code and Codex hear once of a reverted attempt as they edit its file', (context) => {
  const { home, cwd, run } = setUp(context);
  const [file_path, attempt] = [`${cwd}/pool.py`, 'I reverted the lazy pool, since it deadlocked the workers.'];
  writeSession(home, ['make the pool lazy', tool('Edit', { file_path }), assistant(attempt)], { cwd });
  home.ok(['ingest']);
  for (const agent of ['claude', 'codex']) home.ok(['install', agent]);
  // The start context may tell of the same attempt.
  home.ok(['config', 'set', 'hooks.context', 'false']);
  const note = /On record about pool\.py.*\n- .*deadlocked the workers/g;
  const writes = ['1', '2'].map((content) => ({ tool: 'Write', input: { file_path, content } }));
  const claude = run(['claude', '--permission-mode', 'acceptEdits', '-p', 'go ahead'], { replies: writes });
  expect(claude.sent.match(note)).toHaveLength(1);
  expect(readFileSync(file_path, 'utf8')).toBe('2');
  const cmd = "apply_patch <<'END'\n*** Begin Patch\n*** Update File: pool.py\n@@\n-2\n+3\n*** End Patch\nEND";
  const codex = run(['codex', 'exec', '--dangerously-bypass-hook-trust', '-s', 'danger-full-access', 'go ahead'], {
    replies: [{ tool: 'exec_command', input: { cmd } }],
  });
  expect(codex.sent.match(note)).toHaveLength(1);
  expect(home.json(['told']).filter(({ event }) => event === 'edit')).toMatchObject([
    { agent: 'codex' },
    { agent: 'claude' },
  ]);
  expect(listCopies(home, 'On record about')).toEqual([]);
});

test('an interactive Claude Code gets the context, and is recorded after each turn', async (context) => {
  needProgram(context, 'tmux', '-V');
  const { home, cwd } = setUp(context);
  skipOnboarding(home, cwd);
  const { line, readRequests } = besideMock(home, ['aml', 'wrap', 'claude', 'sketch the loyalty scheme']);
  const { tmux, readStatus } = startInTerminal(home, cwd, line);
  await expect.poll(() => home.json(['stats']).sessions, { timeout: 40_000, interval: 500 }).toBe(1);
  expect(toText(readRequests()[0])).toContain(PIN);
  tmux('send-keys', '/exit', 'Enter');
  await expect.poll(readStatus, { timeout: 40_000 }).toBe('0');
  expect(home.json(['sessions'])).toMatchObject([{ interactive: true, title: 'sketch the loyalty scheme' }]);
});

test('Codex gets the context when resumed, and once after install', (context) => {
  const { home, cwd, run } = setUp(context);
  run(['codex', 'exec', 'draft the refund policy']);
  expect(run(['aml', 'wrap', 'codex', 'exec', 'resume', '--last', 'shorten the policy']).sent).toContain(PIN);
  expect(home.search('shorten').map(({ text }) => text)).toEqual(['shorten the policy']);
  recordFix(home, cwd);
  home.ok(['install', 'codex']);
  // The flag stands in for the approval that a user gives in /hooks.
  const approved = ['exec', '--dangerously-bypass-hook-trust', '-s', 'danger-full-access', 'check the tool'];
  for (const command of [['codex'], ['aml', 'wrap', 'codex']]) {
    const { sent } = run([...command, ...approved], { replies: [{ tool: 'exec_command', input: { cmd: FAILING } }] });
    expect(countIn(sent, PIN)).toBe(1);
    expect(sent).toContain('Ran: make generate-tools');
  }
  expect(listCopies(home, 'dated records')).toEqual([]);
});

test('Gemini CLI gets the context wrapped, resumed and installed, and imports no file that a record names', (context) => {
  const { home, cwd, run } = setUp(context);
  const settings = readFileSync(home.resolve('.gemini/settings.json'), 'utf8');
  expect(run(['aml', 'wrap', 'gemini', 'translate the storefront']).sent).toContain(PIN);
  expect(readFileSync(home.resolve('.gemini/settings.json'), 'utf8')).toBe(settings);
  home.ok(['install', 'gemini']);
  const resumed = run(['aml', 'resume', home.json(['sessions'])[0].session, '--', '-p', 'go on']).sent;
  expect(countIn(resumed, PIN)).toBe(1);
  expect(resumed).toContain('Last request: translate the storefront');
  recordFix(home, cwd);
  const { sent, requests } = run(['gemini', '-y', '-p', 'check the tool'], {
    replies: [{ tool: 'run_shell_command', input: { command: FAILING } }],
  });
  expect(countIn(sent, PIN)).toBe(1);
  expect(sent).toContain('Ran: make generate-tools');
  expect(requests[0]).toContain('mcp_aml_');
  expect(['dated records', 'was overcome'].flatMap((text) => listCopies(home, text))).toEqual([]);
});

test('opencode gets the context and the tools, and its work is where we left off in Claude Code', (context) => {
  const { home, run } = setUp(context);
  const replies = [
    { tool: 'todowrite', input: { todos: [{ content: '给导出补上测试', status: 'pending', priority: 'high' }] } },
    { tool: 'aml_search_memory', input: { query: '价格' } },
    { tool: 'write', input: { filePath: 'export.py', content: 'print(1)\n' } },
    { tool: 'bash', input: { command: FAILING, description: 'Run it' } },
    { text: '导出写好了。' },
  ];
  const { requests } = run(['aml', 'wrap', 'opencode', 'run', 'write the order export'], { replies });
  expect(toText(requests[0])).toContain(PIN);
  const { sent } = run(['aml', 'wrap', 'claude', '-p', 'go on']);
  for (const part of [
    'Last request: write the order export',
    'Open to-do: 给导出补上测试',
    'Files edited: export.py',
    'Cannot find module',
  ])
    expect(sent).toContain(part);
  expect(home.search('价格').map(({ type }) => type)).toEqual(['memory']);
});

test('opencode’s plugin gives the context once and calls the hooks', (context) => {
  const home = createHome('测试 用户');
  addClients(context, home);
  const calls = (filePath, command) => [
    ['write', { filePath, content: 'x' }],
    ['bash', { command, description: 'Run it' }],
  ];
  const { requests } = checkBridge(home, home.repository('shop'), 'opencode', { ask: ['run'], calls });
  expect(requests.at(-1)).toContain('aml_search_memory');
});

test('a rule typed in Claude Code reaches Qwen Code, wrapped or installed, whose own work is read', async (context) => {
  needProgram(context, 'tmux', '-V');
  const { home, cwd, run } = setUp(context);
  addQwen(context, home);
  skipOnboarding(home, cwd);
  const typing = besideMock(home, ['aml', 'wrap', 'claude', 'From now on always use pnpm, never npm.']);
  const { tmux, readStatus } = startInTerminal(home, cwd, typing.line);
  await expect.poll(() => home.json(['stats']).sessions, { timeout: 40_000, interval: 500 }).toBe(1);
  tmux('send-keys', '/exit', 'Enter');
  await expect.poll(readStatus, { timeout: 40_000 }).toBe('0');
  const wrapped = run(['aml', 'wrap', 'qwen', '--append-system-prompt', 'House rules.', 'tidy the routes']).sent;
  expect(wrapped).toMatch(/House rules\..*preferences\n- .*always use pnpm/s);
  expect(wrapped).toContain('mcp__aml__');
  recordFix(home, cwd);
  home.ok(['install', 'qwen']);
  const { session } = home.json(['sessions']).find(({ agent }) => agent === 'qwen');
  const replies = [{ tool: 'run_shell_command', input: { command: FAILING } }];
  const { sent } = run(['qwen', '--resume', session, '-y', '-p', 'check the tool'], { replies });
  expect(countIn(sent, PIN)).toBe(1);
  expect(sent).toContain('Ran: make generate-tools');
  expect(home.json(['show', session]).timeline).toMatchObject([
    { text: 'tidy the routes' },
    { text: 'ok' },
    { text: 'check the tool' },
    { target: FAILING, failed: true },
    { text: 'ok' },
  ]);
  expect(['dated records', 'was overcome'].flatMap((text) => listCopies(home, text))).toEqual([]);
});

test('a session of opencode’s version 2 API is read', (context) => {
  const { home, cwd, run } = setUp(context);
  const options = ['CSV', 'JSON'].map((label) => ({ label, description: label }));
  const replies = [
    { tool: 'todowrite', input: { todos: [{ content: 'add a test', status: 'pending', priority: 'high' }] } },
    { tool: 'question', input: { questions: [{ question: 'Which format?', header: 'Format', options }] } },
    { tool: 'write', input: { path: 'export.py', content: 'x' } },
    { tool: 'bash', input: { command: FAILING } },
    { text: 'Written.' },
    { tool: 'bash', input: { command: 'sleep 20' } },
  ];
  const steps = ['write the export', { answer: 'CSV with a BOM' }, 'wait a while', { interrupt: true }, 'not so long'];
  run(['opencode-api', JSON.stringify(steps)], { replies });
  expect(home.json(['ingest'])).toMatchObject({ sessions: 1, skipped: [] });
  expect(home.json(['show', home.json(['sessions'])[0].session])).toMatchObject({
    project: cwd,
    todos: [{ content: 'add a test' }],
    timeline: [
      { role: 'user', text: 'write the export' },
      { tool: 'question' },
      { role: 'user', text: expect.stringContaining('CSV with a BOM') },
      { kind: 'edit', target: `${cwd}/export.py`, failed: false },
      { target: FAILING, failed: true, output: expect.stringContaining('Cannot find module') },
      { text: 'Written.', phase: 'final' },
      { text: 'wait a while', reaction: null },
      { target: 'sleep 20' },
      { text: 'not so long', reaction: 'interruption' },
      { text: 'ok' },
    ],
  });
});
