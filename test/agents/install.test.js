import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, lstatSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { parse as parseJson } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { expect, test } from 'vitest';
import { AML, createHome, ROOT } from '../helpers/home.js';

const OWN_HOOK = '{ "hooks": [{ "type": "command", "command": "notify-send done" }] }';
const SETTINGS = {
  'two spaces': `{\n  "model": "opus",\n  "hooks": {\n    "SessionEnd": [\n      ${OWN_HOOK}\n    ]\n  },\n  "list": [1,2]\n}\n`,
  'tabs, comments and a trailing comma':
    '// 我的设置\n{\n\t"mcpServers": {\n\t\t"db": {"command": "x"} // mine\n\t},\n\t"a": 1, // why\n}',
  'a byte order mark and Windows line ends': '\ufeff{\r\n    "model": "opus"\r\n}\r\n',
  'one line': `{"hooks":{"SessionEnd":[${OWN_HOOK}]},"a":1}`,
  nothing: '{}\n',
};
const read = (file) => readFileSync(file, 'utf8');

test.for(Object.entries(SETTINGS))(
  'settings with %s: twice is once, and uninstall restores every byte',
  ([, before]) => {
    const home = createHome();
    const file = home.write('.gemini/settings.json', before);
    const [{ backup }] = home.json(['install', 'gemini']).files;
    const once = read(file);
    const errors = [];
    const { hooks, mcpServers } = parseJson(once.replace('\ufeff', ''), errors, { allowTrailingComma: true });
    expect(errors).toEqual([]);
    expect(hooks.SessionEnd.at(-1).hooks).toMatchObject([
      { command: expect.stringContaining('hook gemini SessionEnd'), timeout: 10_000 },
    ]);
    expect(mcpServers.aml).toEqual({ command: process.execPath, args: [AML, 'mcp'] });
    expect(read(backup)).toBe(before);
    expect(home.ok(['install', 'gemini'])).toContain('already set up');
    expect(read(file)).toBe(once);
    home.ok(['uninstall', 'gemini']);
    expect(read(file)).toBe(before);
  },
);

test('Codex’s TOML keeps its comments, and the hooks are left for the user to approve', () => {
  const home = createHome();
  const before = '# mine\nmodel = "x" # fast\n\n[mcp_servers.db]\ncommand = "db"\n';
  const file = home.write('.codex/config.toml', before);
  const env = { AML_HOME: home.resolve('elsewhere') };
  expect(home.run(['install', 'codex'], { env }).stderr).toContain('/hooks');
  expect(parseToml(read(file)).mcp_servers).toEqual({
    db: { command: 'db' },
    aml: { command: process.execPath, args: [AML, 'mcp'], env },
  });
  const later = '\n# added later\n[tui]\ntheme = "dark"\n';
  home.write(file, read(file) + later);
  expect(home.json(['install', 'codex'], { env }).files).toEqual([]);
  home.ok(['uninstall', 'codex']);
  expect(read(file)).toBe(before + later);
});

test.for([
  ['claude', '.claude.json', (json) => json.mcpServers.aml.args],
  ['cursor', '.cursor/mcp.json', (json) => json.mcpServers.aml.args.slice(0, 2)],
  ['opencode', '.config/opencode/opencode.json', (json) => json.mcp.aml.command.slice(1)],
  [
    'cline',
    '.config/Code/User/globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json',
    (json) => json.mcpServers.aml.args,
  ],
])('%s gets the MCP server', ([agent, file, readArguments]) => {
  const home = createHome();
  home.folder('.config/Code/User/globalStorage/saoudrizwan.claude-dev');
  expect(home.ok(['install', agent, '--dry-run'])).toContain(`Would add aml’s MCP server to ~/${file}`);
  expect(existsSync(home.resolve(file))).toBe(false);
  home.ok(['install', agent]);
  expect(readArguments(JSON.parse(read(home.resolve(file))))).toEqual([AML, 'mcp']);
  home.ok(['uninstall', agent]);
  expect(existsSync(home.resolve(file))).toBe(false);
});

test('a hook’s command works in a bare shell, from odd folders, on the same store; a moved aml replaces it', () => {
  const home = createHome("测试 用户's");
  const copy = home.resolve('安装 目录');
  cpSync(join(ROOT, 'dist'), join(copy, 'dist'), { recursive: true });
  symlinkSync(join(ROOT, 'node_modules'), join(copy, 'node_modules'));
  const env = { ...home.env, AML_HOME: home.resolve('记忆 库'), CLAUDE_CONFIG_DIR: home.resolve('配置') };
  home.ok(['store', '回答用中文', '-c', 'user_pref'], { env });
  execFileSync(process.execPath, [join(copy, 'dist', 'aml.cjs'), 'install', 'claude'], { env, stdio: 'ignore' });
  const readStart = () => JSON.parse(read(home.resolve('配置/settings.json'))).hooks.SessionStart;
  const bare = {
    cwd: '/',
    env: { HOME: home.path, PATH: '/nowhere' },
    input: '{"cwd":"D:\\\\代码\\\\app"}',
    encoding: 'utf8',
  };
  expect(execFileSync('/bin/sh', ['-c', readStart()[0].hooks[0].command], bare)).toContain('回答用中文');
  home.ok(['install', 'claude'], { env });
  expect(readStart()).toMatchObject([{ hooks: [{ command: expect.stringContaining(AML) }] }]);
});

test('settings that are a link stay a link', () => {
  const home = createHome();
  const real = home.write('dotfiles/mcp.json', '{}');
  symlinkSync(real, join(home.folder('.cursor'), 'mcp.json'));
  home.ok(['install', 'cursor']);
  expect([lstatSync(home.resolve('.cursor/mcp.json')).isSymbolicLink(), read(real).includes('"aml"')]).toEqual([
    true,
    true,
  ]);
});

test.for([
  ['claude', '.claude.json', '{\n"a": 1\n"b": 2}', /not valid JSON at line 3/],
  ['claude', '.claude.json', '{"mcpServers": []}', /"mcpServers" is not an object/],
  ['codex', '.codex/config.toml', 'mcp_servers = 1', /cannot edit/],
  ['cursor', '.cursor/mcp.json', Buffer.from('\ufeff{}', 'utf16le'), /UTF-8/],
])('a file that cannot be edited stops everything: %s %s', ([agent, name, content, cause]) => {
  const home = createHome();
  const file = home.write(name, content);
  const files = readdirSync(home.path, { recursive: true });
  expect(home.run(['install', agent])).toMatchObject({ status: 1, stderr: expect.stringMatching(cause) });
  expect([readFileSync(file), readdirSync(home.path, { recursive: true })]).toEqual([Buffer.from(content), files]);
});

test('an unknown agent gets a suggestion', () => {
  expect(createHome().run(['install', 'cluade'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('claude'),
  });
});

test('Kimi Code’s hooks join the user’s own, and bring the context with the prompt after a start', () => {
  const home = createHome('测试 用户');
  const before = '# mine\n[[hooks]]\nevent = "Stop" # ding\ncommand = "notify-send done"\n\n[models.a]\nmodel = "x"\n';
  const file = home.write('.kimi-code/config.toml', before);
  home.ok(['store', 'prices are in cents', '--pin']);
  home.ok(['install', 'kimi'], { env: { AML_HOME: home.resolve('elsewhere') } });
  home.ok(['install', 'kimi']);
  expect(home.ok(['install', 'kimi'])).toContain('already set up');
  const { hooks } = parseToml(read(file));
  expect(hooks).toHaveLength(6);
  const call = (event, more) => {
    const input = JSON.stringify({ hook_event_name: event, session_id: 's1', cwd: home.path, ...more });
    const { command } = hooks.findLast((hook) => hook.event === event);
    return execFileSync('sh', ['-c', command], { env: home.env, input, encoding: 'utf8' });
  };
  const ask = () => call('UserPromptSubmit', { prompt: [{ type: 'text', text: 'go on' }] });
  for (const [event, more] of [['SessionStart', { source: 'startup' }], ['PostCompact']]) {
    expect(call(event, more)).toBe('');
    expect([JSON.parse(ask()).message, ask()]).toEqual([expect.stringContaining('in cents'), '']);
  }
  home.ok(['uninstall', 'kimi']);
  expect([read(file), readdirSync(home.resolve('.kimi-code')).includes('aml-starts')]).toEqual([before, false]);
});

test.for([
  ['pi', '.pi/agent/extensions/aml.js'],
  ['kilo', '.config/kilo/plugins/aml.js'],
])('%s’s plugin is removed again, and one of the user’s with its name is left alone', ([agent, path]) => {
  const home = createHome();
  home.ok(['install', agent]);
  expect(read(home.resolve(path))).toContain('bridge.js');
  home.ok(['uninstall', agent]);
  expect(existsSync(home.resolve(path))).toBe(false);
  const file = home.write(path, 'export default () => {};');
  expect(home.run(['install', agent])).toMatchObject({ status: 1, stderr: expect.stringContaining('did not write') });
  home.ok(['uninstall', agent]);
  expect(read(file)).toBe('export default () => {};');
});
