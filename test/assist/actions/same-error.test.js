import { expect, test } from 'vitest';
import { callHook } from '../../helpers/agents.js';
import { assistant, bash, tool, writeSession } from '../../helpers/claude.js';
import { createHome } from '../../helpers/home.js';

const edit = (file) => tool('Edit', { file_path: `/code/shop/${file}` });
const traceback = (file, error) =>
  `Traceback (most recent call last):\n  File "${file}", line 3, in <module>\n${error}`;
const nullError = (frame) => `TypeError: Cannot read properties of undefined (reading 'id')\n ❯ ${frame}:4:3`;

function setUp(output, steps) {
  const home = createHome();
  writeSession(home, ['get it working', bash('make all', output, { failed: true }), ...steps, bash('make all')]);
  home.ok(['ingest']);
  const call = { cwd: '/code/shop', tool_input: { command: 'make all' } };
  return {
    hook: (error) => callHook(home, 'PostToolUseFailure', { ...call, error }),
    fix: (input) => home.json(['fix', '--all'], { input }),
  };
}

test.each([
  {
    name: 'a missing module',
    toOutput: (name) => `E   ModuleNotFoundError: No module named '${name}'\n1 error in 0.1s`,
    names: ['pyyaml', 'yaml', 'tests'],
    steps: [bash('pip install pyyaml')],
    advice: 'Ran: pip install pyyaml',
  },
  {
    name: 'a port',
    toOutput: (port) => `Error: connect ECONNREFUSED db:${port}`,
    names: [5432, 6379],
    steps: [bash('docker compose up -d db')],
    advice: 'Ran: docker compose up',
  },
  {
    name: 'a symbol that Maven names on the next line',
    toOutput: (symbol) => `[ERROR] /x/Cart.java:[12,9] cannot find symbol\n[ERROR]   symbol:   ${symbol}\n`,
    names: ['class Coupon', 'method totl()'],
    steps: [edit('Coupon.java')],
    advice: 'Edited: Coupon.java',
  },
  {
    name: 'a symbol that javac names below the source',
    toOutput: (name) => `Cart.java:3: error: cannot find symbol\n  ${name} c;\n  ^\n  symbol:   class ${name}`,
    names: ['Coupon', 'Invoice'],
    steps: [edit('Coupon.java')],
    advice: 'Edited: Coupon.java',
  },
  {
    name: 'a linker’s symbol',
    toOutput: (name) =>
      `a.c:(.text+0x1f): undefined reference to \`${name}'\ncollect2: error: ld returned 1 exit status`,
    names: ['sqrt', 'parse_args'],
    steps: [edit('Makefile'), assistant('Fixed by adding -lm to LDLIBS.')],
    advice: 'said: Fixed by adding -lm',
  },
  {
    name: 'an exception’s file',
    toOutput: nullError,
    names: ['src/total.ts', 'src/auth.ts'],
    steps: [edit('test/orders.ts')],
    advice: 'Edited: test/orders.ts',
  },
  {
    name: 'a traceback’s file',
    toOutput: (file) => traceback(file, "UnicodeDecodeError: 'utf-8' codec can't decode byte 0xd6 in position 0"),
    names: ['导入.py', 'report.py'],
    steps: [edit('导入.py'), assistant('原因是 CSV 是 GBK 编码，我改成用 gb18030 读取。')],
    advice: 'gb18030',
  },
  {
    name: 'a message below its exception',
    toOutput: (message) => `ActiveRecord::MigrationError:\n  ${message}\n0 examples, 0 failures`,
    names: ['Migrations are pending.', 'Two migrations have one version.'],
    steps: [bash('bin/rails db:migrate')],
    advice: 'Ran: bin/rails db:migrate',
  },
])('$name tells one error from another', ({ toOutput, names: [name, ...others], steps, advice }) => {
  const { hook, fix } = setUp(toOutput(name), steps);
  for (const other of others.map(toOutput)) expect([hook(other), fix(other)]).toEqual(['', []]);
  expect(hook(toOutput(name))).toContain(advice);
  expect(fix(toOutput(name))).toMatchObject([{ passed: 'make all' }]);
});

test('a command that mended an exception holds for it in any file', () => {
  const { hook, fix } = setUp(nullError('src/total.ts'), [bash('npx prisma generate')]);
  expect(hook(nullError('src/auth.ts'))).toContain('Ran: npx prisma generate');
  expect(fix(nullError('src/auth.ts'))).toHaveLength(1);
});

test('a few typed words find an error only if it has them all', () => {
  const { fix } = setUp('Error: connect ECONNREFUSED 127.0.0.1:5432\npay/a.go:1:2: undefined: round', []);
  const typed = [
    'econnrefused',
    'ECONNREFUSED 5432',
    'ECONNREFUSED 6379',
    'undefined: errors',
    'b.go:1:1: undefined: pay',
  ];
  expect(typed.map((words) => fix(words).length)).toEqual([1, 1, 0, 0, 0]);
});
