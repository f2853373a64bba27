import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createHome } from '../helpers/home.js';

test('the command that an installed hook names reaches the store of that hook', () => {
  const home = createHome();
  const env = { AML_HOME: home.resolve('elsewhere') };
  home.ok(['store', 'Invoices are kept in Postgres'], { env });
  home.ok(['install', 'claude'], { env });
  const runBare = (line) =>
    execFileSync('/bin/sh', ['-c', line], { cwd: '/', env: { HOME: home.path }, input: '{}', encoding: 'utf8' });
  const [{ hooks }] = JSON.parse(readFileSync(home.resolve('.claude/settings.json'), 'utf8')).hooks.SessionStart;
  const context = JSON.parse(runBare(hooks[0].command)).hookSpecificOutput.additionalContext;
  expect(runBare(/For more, run `(.*?)`/.exec(context)[1].replace('WORDS', 'invoices'))).toContain('Postgres');
});
