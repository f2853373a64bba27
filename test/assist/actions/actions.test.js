import { expect, test } from 'vitest';
import { callHook } from '../../helpers/agents.js';
import { assistant, bash, tool, writeSession } from '../../helpers/claude.js';
import { createHome } from '../../helpers/home.js';

const failing = (command, output) => bash(command, output, { failed: true });

function setUp(toRecords) {
  const home = createHome();
  const cwd = home.repository('shop');
  const edit = (file) => tool('Edit', { file_path: `${cwd}/${file}` });
  writeSession(home, toRecords(edit, cwd), { cwd });
  home.ok(['ingest']);
  return { home, cwd, ask: (...args) => home.json(args, { cwd }) };
}

test('blame gives the request behind each edit, latest first, for just that file', () => {
  const { home, cwd, ask } = setUp((edit, root) => [
    '加上连接池',
    edit('src/db.ts'),
    edit('old/src/db.ts'),
    'add a timeout',
    assistant('Shall I use five seconds?'),
    'yes',
    assistant('Setting it in the pool.'),
    edit('src/db.ts'),
    edit('src/db.ts'),
    assistant('It now times out.'),
    'explain the pool',
    tool('Read', { file_path: `${root}/src/db.ts` }),
  ]);
  home.write('shop/src/db.ts', '');
  expect(home.json(['blame', 'db.ts'], { cwd: 'shop/src' })).toMatchObject([
    {
      file: 'src/db.ts',
      edits: 2,
      request: 'add a timeout',
      reason: 'Setting it in the pool.',
      outcome: 'It now times out.',
    },
    { edits: 1, request: '加上连接池' },
    { edits: 0, reads: 1 },
  ]);
  expect(ask('blame', 'db.ts')).toHaveLength(4);
  expect(home.run(['blame', 'b.ts'], { cwd })).toMatchObject({
    status: 0,
    stdout: '',
    stderr: expect.stringContaining('--all'),
  });
  const other = home.repository('other');
  home.ok(['store', 'a known project'], { cwd: other });
  expect(home.json(['blame', 'db.ts'], { cwd: other })).toEqual([]);
  expect(home.json(['blame', 'db.ts', '--all'], { cwd: other })).toHaveLength(4);
});

test('fix follows an error to the run that passed, whatever its paths and numbers', () => {
  const { home, cwd, ask } = setUp((edit) => [
    'make the tests pass',
    failing('go test ./pay', '--- FAIL\n/old/pay/tax.go:12:3: undefined: roundCents\nexit status 1'),
    assistant('The helper moved.'),
    bash('grep -r roundCents .', 'money.go'),
    bash('go test ./cart'),
    edit('pay/tax.go'),
    bash('cd . && go test -v ./pay'),
    edit('README.md'),
    bash('make docs 2>&1 | tail', '错误：找不到配置文件'),
    'I get this: TypeError: cart is not iterable',
    edit('cart.js'),
  ]);
  const piped = home.ok(['fix'], {
    cwd,
    input: 'building\n/new/pay/tax.go:99:1: undefined: roundCents\nexit status 2\n',
  });
  expect(piped).toMatch(/said +The helper moved\.\n +edited +pay\/tax\.go\n +passed +go test -v \.\/pay\n$/);
  expect(ask('fix', '找不到配置文件')).toMatchObject([{ command: 'make docs', passed: null }]);
  expect(ask('fix', 'cart is not iterable')).toMatchObject([{ command: null, edited: ['cart.js'], passed: null }]);
  expect(ask('fix', "segmentation fault' OR 1=1 --")).toEqual([]);
  expect(home.run(['fix', '%%']).status).toBe(2);
});

test('how leads with the command that worked, in either language', () => {
  const { ask } = setUp(() => [
    'get it running',
    failing('npm test', 'npm: not found'),
    bash('cd . && pnpm test 2>&1 | tail -5'),
    bash('pnpm lint && pnpm test'),
    ...Array.from({ length: 3 }, () => bash('cat test/a.js')),
    bash('git commit -m "$(cat <<\'EOF\'\nAdd a test\n\nrm -rf build\nEOF\n)" && git push'),
    bash('pnpm dev'),
  ]);
  for (const words of ['test', 'how do I run the tests?', '怎么跑测试']) {
    expect(ask('how', words)[0]).toMatchObject({ command: 'pnpm test', runs: 2, failures: 0 });
  }
  expect(ask('how', 'dev server')[0].command).toBe('pnpm dev');
  expect(ask('how', 'push')[0].command).toBe('git push');
  expect(ask('how', 'build')).toEqual([]);
});

test('how gives a command with its folder and first steps, and the context names only checks and builds', () => {
  const home = createHome();
  const cwd = home.repository('shop');
  const commands = [
    ...['cargo build --release', 'npm version patch && npm publish', 'npm run release -- --help'],
    ...['./scripts/deploy.sh prod', 'terraform apply -auto-approve', 'cd web && pnpm test', 'test -f dist/x'],
  ];
  for (const day of ['02', '03'])
    writeSession(home, ['cut a release', ...commands.map((one) => bash(one))], {
      cwd,
      time: `2026-03-${day}T09:00:00Z`,
    });
  home.ok(['ingest']);
  const how = (word) => home.json(['how', word], { cwd }).map(({ command }) => command);
  expect(how('test')).toEqual(['cd web && pnpm test']);
  expect(how('deploy')).toEqual(['./scripts/deploy.sh prod']);
  expect(how('release').sort()).toEqual(['./scripts/deploy.sh prod', 'npm version patch && npm publish']);
  expect(how('auto-approve')).toEqual(['terraform apply -auto-approve']);
  expect(home.ok(['context'], { cwd })).toContain(
    'Commands that work: `cd web && pnpm test`, `cargo build --release`\n',
  );
});

test('how knows the folder that an earlier call left the shell in', () => {
  const { ask } = setUp((_, root) => [
    'check the site',
    ...[`cd ${root}/web && ls`, 'npx eslint .', `cd ${root} && git status`, '(cd api && ls)', 'ruff check'].map((one) =>
      bash(one),
    ),
    bash('trufflehog git'),
  ]);
  expect(ask('how', 'lint').map(({ command }) => command)).toEqual(['ruff check', 'cd web && npx eslint .']);
});

test('a refused connection is recalled for its own port alone', () => {
  const home = createHome();
  const refusal = (port) => `Exit code 1\nError: connect ECONNREFUSED 127.0.0.1:${port}`;
  writeSession(home, [
    'run the tests',
    bash('pnpm test', refusal(5432), { failed: true }),
    bash('docker compose up -d db'),
    bash('pnpm test'),
  ]);
  home.ok(['ingest']);
  const fail = (port) => {
    const call = {
      session_id: 'new',
      cwd: '/code/shop',
      tool_name: 'Bash',
      tool_input: { command: 'pnpm test' },
      error: refusal(port),
    };
    return home.ok(['hook', 'claude', 'PostToolUseFailure'], { input: JSON.stringify(call) });
  };
  expect([fail(6379), fail(5432)]).toEqual(['', expect.stringContaining('docker compose up -d db')]);
});

test('how never answers with a command that destroys, or that only mentions the word', () => {
  const { ask } = setUp(() => [
    'ship it',
    ...['rm -rf release', 'mkdir release', 'git add release.md', 'git push --force'].map((command) => bash(command)),
    bash('pnpm lint | tail', 'sh: 1: eslint: not found'),
  ]);
  expect([ask('how', 'release'), ask('how', 'git push')]).toEqual([[], []]);
  expect(ask('how', 'rm')).toMatchObject([{ command: 'rm -rf release' }]);
  expect(ask('how', 'lint')).toMatchObject([{ command: 'pnpm lint', failures: 1 }]);
});

test('the failure hook and fix say nothing rather than guess', () => {
  const banner = '?   \tshop/cmd\t[no test files]\nFAIL';
  const assertion = 'AssertionError: expected values to be equal';
  const lock = "fatal: Unable to create 'index.lock': File exists.";
  const { home, cwd } = setUp((edit) => [
    'make it pass',
    ...[failing('go test ./...', banner), edit('a.go'), bash('go test ./...')],
    ...[failing('npm test', assertion), edit('a.js'), bash('npm test')],
    ...[failing('git commit', lock), bash('rm .git/index.lock'), bash('git commit')],
    ...[failing('helm list --wide', 'Error: unknown flag: --wide'), bash('helm list --all')],
  ]);
  const fail = (command, error) =>
    home.ok(['hook', 'claude', 'PostToolUseFailure'], {
      input: JSON.stringify({ session_id: 'new', cwd, tool_input: { command }, error }),
    });
  expect(home.json(['fix'], { cwd, input: banner })).toEqual([]);
  expect([fail('go test ./...', banner), fail('npm test', assertion), fail('git commit', lock)]).toEqual(['', '', '']);
  expect(fail('docker ps --wide', 'Error: unknown flag: --wide')).toBe('');
  expect(fail('helm list -n web --wide', 'Error: unknown flag: --wide')).toContain('`helm list --all` worked');
});

test('a failure in the middle of a long output is kept, and found again', () => {
  const noise = (word) => Array.from({ length: 200 }, (_, at) => `ok  \tshop/${word}${at}\t0.01s`).join('\n');
  const error = 'Error: connect ECONNREFUSED 127.0.0.1:5432 with password=Fake_pw_12345';
  const { home, ask } = setUp(() => [
    'run the tests',
    failing('make test', [noise('a'), error, noise('b')].join('\n')),
    bash('docker compose up -d db'),
    bash('make test'),
  ]);
  expect(ask('fix', 'ECONNREFUSED 127.0.0.1:5432')).toMatchObject([{ ran: ['docker compose up -d db'] }]);
  expect(home.storeFilesWith('Fake_pw_12345')).toEqual([]);
});

test('a linter’s finding in another file gets the remedy that the agent put in words, and no list of files', () => {
  const finding = (file, rule) => `${file}:12:3: result of the call is thrown away (${rule})`;
  const { home, cwd } = setUp((edit) => [
    'make the linter pass',
    failing('make lint', finding('pay/tax.go', 'mustuse')),
    assistant('For mustuse, I need to wrap the call in `logged()`.'),
    ...[edit('pay/tax.go'), bash('make lint')],
    ...[failing('make lint', finding('pay/tax.go', 'unread')), edit('pay/tax.go'), bash('make lint')],
  ]);
  const fail = (error) => callHook(home, 'PostToolUseFailure', { cwd, tool_input: { command: 'make lint' }, error });
  expect(fail(finding('cart/sum.go', 'mustuse'))).toMatch(
    /said: For mustuse, I need to wrap the call in `logged\(\)`\.\n</,
  );
  expect(fail(finding('pay/tax.go', 'unread'))).toBe('');
});

test('a linter’s check is known under other names and behind another finding, but not by its linter alone', () => {
  const repeated = (file, text) => `${file}:9:2: string \`${text}\` has 3 occurrences, make it a constant (goconst)`;
  const { home, cwd } = setUp((edit) => [
    'make the linter pass',
    failing('make lint', repeated('pay/tax.go', 'EUR')),
    assistant('The linter dislikes the repeat. I will move it to the constants block.'),
    ...[edit('pay/tax.go'), bash('make lint')],
    failing('make lint', 'pay/key.go:4:1: G101: Potential hardcoded credentials (gosec)'),
    assistant('For gosec, I need to rename the variable.'),
    ...[edit('pay/key.go'), bash('make lint')],
  ]);
  const fail = (error) => callHook(home, 'PostToolUseFailure', { cwd, tool_input: { command: 'make lint' }, error });
  const other = 'cart/read.go:7:1: G304: Potential file inclusion via variable (gosec)';
  expect(fail(other)).toBe('');
  expect(fail(`${other}\n${repeated('cart/sum.go', 'total')}`)).toContain('move it to the constants block');
});

test('a command that a sandbox blocked gets the agent’s word on it, once a like command has passed', () => {
  const blocked = (branch) => `fatal: cannot lock ref 'refs/heads/${branch}': Operation not permitted`;
  const offline = 'error connecting to api.example.com';
  const { home, cwd } = setUp(() => [
    'open a pull request',
    failing('git switch -c gifts', blocked('gifts')),
    assistant('The sandbox keeps me out of `.git`. I am asking for permission to run this outside it.'),
    bash('git switch -c gifts'),
    failing('gh pr create', offline),
    assistant('The sandbox has no network, so I will stop here.'),
  ]);
  const fail = (command, error) => callHook(home, 'PostToolUseFailure', { cwd, tool_input: { command }, error });
  expect(fail('git switch -c cart', blocked('cart'))).toContain('asking for permission to run this outside');
  expect(fail('gh pr create', offline)).toBe('');
});

test('a test that passed with nothing changed is called flaky, and another with the same message is not', () => {
  const report = (name) =>
    `  3 passing (2s)\n  1 failing\n\n  1) Cart\n       ${name}:\n     Error: Timeout of 2000ms exceeded. Ensure done() is called.`;
  const { home, cwd } = setUp(() => ['run the tests', failing('npm test', report('expires')), bash('npm test')]);
  const fail = (error) => callHook(home, 'PostToolUseFailure', { cwd, tool_input: { command: 'npm test' }, error });
  expect(fail(report('sums up'))).toBe('');
  expect(fail(report('expires'))).toMatch(/Timeout of 2000ms.*\n.*may be flaky/);
});
