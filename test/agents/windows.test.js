// aml is told that it is on Windows, and what it writes is run by the real PowerShell and the real Claude Code.
import { existsSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { addClients, runClient } from '../helpers/clients.js';
import { createHome } from '../helpers/home.js';
import { needPowerShell, pretendPlatform } from '../helpers/platform.js';

const PREFERENCE = '回答用中文';

function setUp() {
  const home = createHome('小明’s $home');
  home.env.AML_HOME = home.resolve("it's (x86) & more");
  home.ok(['store', PREFERENCE, '-c', 'user_pref']);
  return { home, env: pretendPlatform(home, 'win32') };
}

test.for([
  ['codex', '.codex/hooks.json'],
  ['gemini', '.gemini/settings.json'],
])('the start hook of %s runs in PowerShell, answers in ASCII, and is known again', ([agent, file], context) => {
  const { home, env } = setUp();
  const runLine = needPowerShell(context, home);
  const read = () => JSON.parse(readFileSync(home.resolve(file), 'utf8'));
  home.ok(['install', agent], { env });
  const { stdout, stderr } = runLine(read().hooks.SessionStart[0].hooks[0].command, {
    env,
    input: '{"session_id":"s"}',
  });
  expect([stdout, stderr]).toEqual([expect.stringMatching(/^[ -~]+\n$/), '']);
  expect(JSON.parse(stdout).hookSpecificOutput.additionalContext).toContain(PREFERENCE);
  expect(home.json(['install', agent], { env }).files).toEqual([]);
  home.ok(['uninstall', agent], { env });
  expect(existsSync(home.resolve(file))).toBe(false);
});

test('Claude Code starts its hooks with no shell, and a wrapped launch knows that they are installed', (context) => {
  const { home, env } = setUp();
  addClients(context, home);
  home.ok(['install', 'claude'], { env });
  const { hooks } = JSON.parse(readFileSync(home.resolve('.claude/settings.json'), 'utf8'));
  expect(hooks.PostToolUseFailure).toMatchObject([
    { matcher: 'Bash|PowerShell', hooks: [{ command: process.execPath }] },
  ]);
  expect(runClient(home, ['claude', '-p', 'tidy the routes']).sent).toContain(PREFERENCE);
  expect(home.ok(['wrap', '--dry-run', 'claude'], { env })).not.toContain('.mcp.json');
});

test.for([
  ['npm', '"%_prog%"  "%dp0%\\node_modules\\codex\\cli.js" %*\r\nSET "_prog=node"'],
  ['pnpm', 'node  "%~dp0\\node_modules\\codex\\cli.js" %*'],
])('the program behind a .cmd file of %s gets the context whole, with the PATH spelt Path', ([, line]) => {
  const { home, env } = setUp();
  home.write('npm/codex.cmd', `@ECHO off\r\n${line}\r\n`);
  home.write('npm/node_modules/codex/cli.js', 'console.log(JSON.stringify(process.argv.slice(2)))');
  const output = home.ok(['wrap', 'codex', 'a & b'], { env: { ...env, PATH: undefined, Path: home.resolve('npm') } });
  expect(JSON.parse(output)).toEqual(expect.arrayContaining([expect.stringContaining(PREFERENCE), 'a & b']));
});
