import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { countIn, listCopies } from '../helpers/agents.js';
import { checkBridge } from '../helpers/bridged.js';
import { bash, writeSession } from '../helpers/claude.js';
import { addClients, addNewerClient, besideMock, runClient, toText, URL } from '../helpers/clients.js';
import { createHome } from '../helpers/home.js';
import { TOOLS } from '../helpers/needs.js';
import { openTerminal, quote } from '../helpers/terminal.js';

const PIN = '价格一律以分为单位';
const SYSTEM = `${process.platform}-${process.arch}`;
const FAILING = 'node missing-tool.js';
const PROMPT = 'write the order export';

/** `call` gives the replies that run FAILING and write a file. `ask` is how the client takes one prompt. */
const CLIENTS = {
  copilot: {
    program: `@github/copilot-${SYSTEM}/copilot`,
    env: { COPILOT_PROVIDER_BASE_URL: `${URL}/v1`, COPILOT_MODEL: 'mock', COPILOT_OFFLINE: 'true' },
    ask: ['--allow-all', '-p'],
    todo: true,
    calls: (path) => [
      ['sql', { description: 'Plan', query: "INSERT INTO todos (id, title) VALUES ('a', 'add a test')" }],
      ['create', { path, file_text: 'x' }],
      ['bash', { command: FAILING, description: 'Run it' }],
    ],
  },
  kimi: {
    program: '.bin/kimi',
    env: {
      KIMI_MODEL_NAME: 'mock',
      KIMI_MODEL_API_KEY: 'dummy',
      KIMI_MODEL_BASE_URL: `${URL}/v1`,
      KIMI_MODEL_PROVIDER_TYPE: 'openai',
    },
    ask: ['-p'],
    todo: true,
    calls: (path) => [
      ['TodoList', { todos: [{ title: 'add a test', status: 'pending' }] }],
      ['Write', { path, content: 'x' }],
      ['Bash', { command: FAILING }],
    ],
  },
  pi: {
    program: '.bin/pi',
    files: {
      '.pi/agent/models.json': {
        providers: {
          mock: { baseUrl: `${URL}/v1`, api: 'openai-completions', apiKey: 'dummy', models: [{ id: 'mock' }] },
        },
      },
    },
    ask: ['--offline', '--model', 'mock/mock', '-p'],
    calls: (path) => [
      ['write', { path, content: 'x' }],
      ['bash', { command: FAILING }],
    ],
  },
  kilo: {
    program: `@kilocode/cli-${SYSTEM}/bin/kilo`,
    env: { KILO_DISABLE_MODELS_FETCH: '1' },
    files: {
      '.config/kilo/kilo.json': {
        model: 'anthropic/mock',
        provider: { anthropic: { models: { mock: {} }, options: { baseURL: `${URL}/v1` } } },
      },
    },
    ask: ['run', '--auto'],
    calls: (filePath) => [
      ['write', { filePath, content: 'x' }],
      ['bash', { command: FAILING, description: 'Run it' }],
    ],
  },
  cline: {
    program: `@cline/cli-${SYSTEM}/bin/cline`,
    first: ['auth', '--provider', 'openai', '--baseurl', `${URL}/v1`, '--apikey', 'dummy', '--modelid', 'mock'],
    ask: ['--timeout', '60'],
    calls: (path) => [
      ['editor', { path, new_text: 'x' }],
      ['run_commands', { commands: [FAILING] }],
      ['submit_and_exit', { summary: 'The export is written.', verified: true }],
    ],
  },
};

function setUp(context, name) {
  const client = CLIENTS[name];
  const home = createHome('测试 用户');
  addClients(context, home);
  addNewerClient(context, home, name, join(TOOLS, 'more-clients', 'node_modules', client.program));
  Object.assign(home.env, client.env);
  for (const [file, value] of Object.entries(client.files ?? {})) home.write(file, JSON.stringify(value));
  return { home, cwd: home.repository('shop') };
}

test.for(['kilo', 'pi', 'kimi'])(
  'the bridge for %s gives the context once, calls the hooks, and is removed',
  (name, context) => {
    const { home, cwd } = setUp(context, name);
    const { ask, calls } = CLIENTS[name];
    checkBridge(home, cwd, name, { ask, calls: name === 'kimi' ? undefined : calls });
    home.ok(['uninstall', name]);
    expect(runClient(home, [name, ...ask, PROMPT], { cwd }).sent).not.toContain('aml-context');
  },
);

test.for(Object.entries(CLIENTS))('%s is wrapped, read, installed and resumed', ([name, client], context) => {
  const { home, cwd } = setUp(context, name);
  home.ok(['store', PIN, '--pin'], { cwd });
  if (client.first) runClient(home, [name, ...client.first]);

  const replies = client.calls(`${cwd}/export.py`).map(([tool, input]) => ({ tool, input }));
  const { requests } = runClient(home, ['aml', 'wrap', name, ...client.ask, PROMPT], { cwd, replies });
  if (name !== 'cline') expect(toText(requests[0])).toContain(PIN);
  if (!/cline|kimi/.test(name)) expect(requests.at(-1)).toMatch(/aml[-_]+search_memory/);
  const told = home.ok(['context'], { cwd });
  for (const part of [`Last request: ${PROMPT}`, 'Files edited: export.py', 'Cannot find module'])
    expect(told).toContain(part);
  if (client.todo) expect(told).toContain('Open to-do: add a test');

  home.ok(['install', name]);
  // Cline resumes only in a terminal, and Kilo takes the flag only after its subcommand.
  const { session } = home.json(['sessions'])[0];
  const again = { cline: [name, '--act'], kilo: [name, 'run', '--session', session] }[name] ?? [
    'aml',
    'resume',
    session,
    '--',
    ...client.ask,
  ];
  const later = runClient(home, [...again, 'go on with it'], { cwd });
  expect(later.requests.at(-1)).toMatch(/aml[-_]+search_memory/);
  if (name !== 'cline') expect(later.sent).toContain(PROMPT);
});

test('Copilot CLI’s installed hooks give the context once, say what overcame an error, and read the session', (context) => {
  const home = createHome();
  addClients(context, home);
  addNewerClient(context, home, 'copilot', join(TOOLS, 'more-clients', 'node_modules', CLIENTS.copilot.program));
  const cwd = home.repository('shop');
  home.ok(['store', PIN, '--pin'], { cwd });
  const error = `Error: Cannot find module '${cwd}/missing-tool.js'`;
  writeSession(
    home,
    ['run the tool', bash(FAILING, error, { failed: true }), bash('make generate-tools'), bash(FAILING)],
    {
      cwd,
    },
  );
  home.ok(['install', 'copilot']);
  for (const [index, command] of [['copilot'], ['aml', 'wrap', 'copilot']].entries()) {
    const replies = [{ tool: 'bash', input: { command: FAILING, description: 'Run it' } }];
    const { sent } = runClient(home, [...command, '--allow-all', '-p', PROMPT], {
      cwd,
      replies,
      env: CLIENTS.copilot.env,
    });
    expect([countIn(sent, PIN), home.json(['stats']).agents.copilot]).toEqual([1, index + 1]);
    expect(sent).toContain('Ran: make generate-tools');
  }
  expect(['dated records', 'was overcome'].flatMap((text) => listCopies(home, text))).toEqual([]);
  home.ok(['uninstall', 'copilot']);
  expect(runClient(home, ['copilot', '-p', PROMPT], { cwd, env: CLIENTS.copilot.env }).sent).not.toContain(PIN);
});

test('an interactive Gemini CLI asks only once whether to trust the folder of its context', async (context) => {
  const home = createHome('测试 用户');
  addClients(context, home);
  delete home.env.GEMINI_CLI_TRUST_WORKSPACE;
  const cwd = home.repository('shop');
  home.write('.gemini/trustedFolders.json', JSON.stringify({ [cwd]: 'TRUST_FOLDER' }));
  home.ok(['store', PIN, '--pin'], { cwd });
  for (const isFirst of [true, false]) {
    const { line, readRequests } = besideMock(home, ['aml', 'wrap', 'gemini']);
    const terminal = openTerminal(context, home, line.map(quote).join(' '), { cwd, size: [120, 50] });
    const say = async (text) => {
      terminal.type(text);
      await setTimeout(1000);
      terminal.press('Enter');
    };
    if (isFirst) {
      await terminal.sees(/Do you trust the following folders.*2\. Yes, and remember/s);
      terminal.press('2');
    }
    await terminal.sees(/1 GEMINI.md file.*Type your message/s);
    await say(PROMPT);
    await terminal.watch(() => toText(readRequests().at(-1))).toContain(PIN);
    await terminal.sees(/✦ ok/);
    await say('/quit');
    await terminal.sees(/exit 0/);
  }
});

test('Aider is wrapped and read', (context) => {
  const home = createHome();
  addClients(context, home);
  addNewerClient(context, home, 'aider', join(TOOLS, 'aider', 'bin', 'aider'));
  const cwd = home.repository('shop');
  home.ok(['store', PIN, '--pin'], { cwd });
  const flags = ['--model', 'openai/mock', '--openai-api-base', `${URL}/v1`, '--yes-always', '--no-auto-commits'];
  const quiet = ['--no-check-update', '--no-analytics', '--no-show-model-warnings', '--no-show-release-notes'];
  const { sent } = runClient(home, ['aml', 'wrap', 'aider', ...flags, ...quiet, '--message', PROMPT], {
    cwd,
    env: { OPENAI_API_KEY: 'dummy', LITELLM_LOCAL_MODEL_COST_MAP: 'True' },
    replies: [{ text: 'export.py\n```\nprint(1)\n```\n' }],
    takesAll: true,
  });
  expect(sent).toContain(PIN);
  expect(home.ok(['context'], { cwd })).toMatch(/Last request: write the order export.*Files edited: export\.py/s);
});

test('a task of Cline 2 is read', (context) => {
  const home = createHome('测试 用户');
  addClients(context, home);
  addNewerClient(context, home, 'cline', join(TOOLS, 'older-cline', 'node_modules', '.bin', 'cline'));
  home.env.CLINE_NO_AUTO_UPDATE = '1';
  const cwd = home.repository('shop');
  runClient(home, ['cline', ...CLIENTS.cline.first]);
  const replies = [
    '<write_to_file><path>export.py</path><content>x</content><task_progress>- [ ] add a test</task_progress></write_to_file>',
    `<execute_command><command>${FAILING}</command><requires_approval>false</requires_approval></execute_command>`,
    '<attempt_completion><result>The export is written.</result></attempt_completion>',
  ].map((text) => ({ text }));
  runClient(home, ['cline', '-y', PROMPT], { cwd, replies, takesAll: true });
  const told = home.ok(['context'], { cwd });
  for (const part of [
    `Last request: ${PROMPT}`,
    'Files edited: export.py',
    'Cannot find module',
    'Open to-do: add a test',
  ])
    expect(told).toContain(part);
});
