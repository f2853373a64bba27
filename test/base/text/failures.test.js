import { expect, test } from 'vitest';
import { findFailure, toSignature } from '../../../src/core/base/text/shell/error-lines.ts';
import { isHarmful } from '../../../src/core/base/text/shell/harm.ts';

// In each output, the line that states the failure is between ‹ and ›.
test.each([
  ['go build', 'code', '# shop/pay\n‹pay/tax.go:12:3: undefined: round›\npay/tax.go:40:1: too many errors'],
  [
    'go test',
    'test',
    '?   \tshop/errors\t[no test files]\nok  \tshop/cart\t0.2s\n--- FAIL: TestTax (0.00s)\n    ‹tax_test.go:9: got 3, want 4›\nFAIL\nFAIL\tshop/pay\t0.1s',
  ],
  ['go test -v', 'test', '=== RUN   TestTax\n    ‹tax_test.go:9: got 3›\n--- FAIL: TestTax (0.00s)\nFAIL'],
  ['a Go panic', 'test', '--- FAIL: TestTax (0.00s)\n‹panic: assignment to entry in nil map›'],
  [
    'a task runner',
    'code',
    '[vet] $ golangci-lint run\n[vet] ERROR task failed\n[vet] ‹pay/tax.go:8:2: var rate is unused (unused)›\n[vet] 1 issues:',
  ],
  [
    'tsc',
    'code',
    "> shop@1.0.0 build\n> tsc\n‹src/a.ts(3,7): error TS2304: Cannot find name 'x'.›\n ELIFECYCLE  Command failed with exit code 2.",
  ],
  ['Turborepo', 'code', "web:build: ‹src/a.ts:3:7 - error TS2304: Cannot find name 'x'.›\nFound 1 error."],
  [
    'ESLint',
    'code',
    "/code/a.js\n  1:1  warning  Unexpected console\n  ‹4:9  error  'x' is not defined  no-undef›\n✖ 2 problems (1 error, 1 warning)",
  ],
  ['Biome', 'code', '‹src/a.ts:4:2 lint/style/useConst›\n  × Some errors were emitted while running checks.'],
  ['Jest', 'test', 'PASS src/error.test.js\nFAIL src/a.test.js\n  ‹● cart › adds tax›\nTests: 1 failed, 3 passed'],
  ['Vitest', 'test', ' ✓ reports an error\n FAIL  a.test.js > adds\n‹AssertionError: expected 3 to be 4›'],
  ['Bun', 'test', '(pass) shows an error\n‹error: the cart is empty›\n(fail) adds tax\n 1 fail'],
  [
    'Node',
    'setup',
    "node:internal/loader:12\n  throw err;\n  ^\n‹Error: Cannot find module 'zod'›\n    at f (a.js:1:1)",
  ],
  ['npm', 'other', 'npm error ‹Missing script: "tset"›\nnpm error A complete log of this run can be found in: x'],
  [
    'Python',
    'setup',
    'Traceback (most recent call last):\nKeyError: 1\nTraceback (most recent call last):\n  File "a.py", line 1\n‹ModuleNotFoundError: No module named \'toml\'›',
  ],
  [
    'pytest',
    'test',
    'test_error.py::test_a PASSED [ 50%]\n==== FAILURES ====\n‹E   assert 3 == 4›\n==== 1 failed ====',
  ],
  [
    'mypy',
    'code',
    'a.py:2: note: see here\n‹a.py:3: error: Missing return statement  [return]›\nFound 1 error in 1 file',
  ],
  ['Ruff', 'code', '‹F401 [*] `os` imported but unused›\n --> a.py:1:8\nFound 1 error.'],
  ['rustc', 'code', 'warning: unused import\n‹error[E0308]: mismatched types›\nerror: could not compile `shop`'],
  ['cargo test', 'test', "test tax ... FAILED\n‹thread 'tax' panicked at src/lib.rs:4:5:›\ntest result: FAILED."],
  ['gcc', 'code', "a.c:1:2: warning: unused\n‹a.c:3:5: error: 'x' undeclared›\nmake: *** [Makefile:2: a] Error 1"],
  [
    'Maven',
    'code',
    '[INFO] BUILD FAILURE\n[ERROR] COMPILATION ERROR :\n‹[ERROR] /code/A.java:[3,5] cannot find symbol›',
  ],
  [
    'Gradle',
    'code',
    '> Task :compileKotlin FAILED\n‹e: file:///code/A.kt:3:5 Unresolved reference: x›\nBUILD FAILED in 2s',
  ],
  ['Java', 'test', '‹Exception in thread "main" java.lang.IllegalStateException: closed›\n\tat A.main(A.java:3)'],
  ['.NET', 'code', '‹A.cs(3,5): error CS1002: ; expected›\nBuild FAILED.'],
  ['Ruby', 'test', "‹a.rb:3:in 'main': undefined method 'x' for nil (NoMethodError)›"],
  ['Docker', 'setup', '#7 0.412 ‹/bin/sh: 1: yarn: not found›'],
  ['zsh', 'setup', 'Exit code 127\n‹(eval):1: command not found: ruby›'],
  [
    'git push',
    'other',
    "To host:shop\n ‹! [rejected] main -> main (fetch first)›\nerror: failed to push some refs to 'x'",
  ],
  ['ld', 'code', "‹a.c:(.text+0x1f): undefined reference to `sqrt'›\ncollect2: error: ld returned 1 exit status"],
  ['lld', 'code', '‹ld.lld: error: undefined symbol: sqrt›\nclang: error: linker command failed with exit code 1'],
  ['Rails', 'setup', '‹Migrations are pending. To resolve this issue, run:›\n\n  bin/rails db:migrate'],
  ['make', 'other', "‹make: *** No rule to make target 'docs'.  Stop.›"],
  ['Chinese', 'other', '正在构建\n‹错误：找不到配置文件›'],
])('the failure of %s', (_, topic, marked) => {
  const [start, end] = [marked.indexOf('‹'), marked.lastIndexOf('›')];
  const line = marked.slice(start + 1, end);
  expect(findFailure(marked.slice(0, start) + line + marked.slice(end + 1))).toEqual({ line, topic });
});

test.each([
  '',
  'Exit code 1',
  '?   \tshop/cmd\t[no test files]\nok  \tshop/errors\t(cached)\nFAIL\n[test] ERROR task failed',
  '> shop@1.0.0 test\n> node fail.js\n ELIFECYCLE  Test failed.',
  'ERROR: could not load the font\n2 tests failed.',
  'husky - pre-commit script failed (code 1)',
  'error: script "test" exited with code 1',
  'warning: could not find a licence\n0 errors',
])('no line of %j states a failure', (output) => {
  expect(findFailure(output)).toBeUndefined();
});

test.each([
  ['/a/b/x.go:1:2: undefined: y', '/c/x.go:30:4: undefined: y', true],
  ['zsh:1: command not found: uv', '(eval):3: command not found: uv', true],
  ['! [rejected] a -> a (fetch first)', '! [rejected] me/b -> me/b (fetch first)', true],
  ['ECONNREFUSED 127.0.0.1:5432', 'ECONNREFUSED 127.0.0.1:6379', false],
  ['gh: HTTP 404', 'gh: HTTP 502', false],
  ['port 3000 is in use', 'port 8080 is in use', false],
  ['x.go:1:2: undefined: y', 'x.go:1:2: undefined: z', false],
])('%s and %s are the same error: %s', (a, b, isSame) => {
  expect(toSignature(a) === toSignature(b)).toBe(isSame);
});

test.each([
  'rm -rf node_modules',
  'find . -name "*.lock" -delete',
  'sh -c "rm -r build"',
  'git reset --hard',
  'git checkout -- .',
  'git -C web clean -fd',
  'git branch -D old',
  'git push -f',
  'git push --force-with-lease',
  'git add -f .env',
  'git commit --no-verify -m "x"',
  'git commit -nm "x"',
  'HUSKY=0 git commit',
  'mvn package -DskipTests',
  'npm install --legacy-peer-deps',
  'npx vitest run -u',
  'docker compose down -v',
  'rails db:reset',
  'psql -c "DROP TABLE users"',
  'kubectl delete pod web',
  'curl -sk https://localhost',
  'sudo make install',
])('%s is harmful', (command) => {
  expect(isHarmful(command)).toBe(true);
});

test.each([
  'bun install',
  'git pull --rebase',
  'git push -u origin main',
  'git checkout -b reset-form',
  'git commit -m "rm the --force flag"',
  'docker compose -f dev.yml up -d',
  'docker run --rm shop',
])('%s is harmless', (command) => {
  expect(isHarmful(command)).toBe(false);
});
