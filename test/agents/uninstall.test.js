import { readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { parse as parseToml } from 'smol-toml';
import { expect, test } from 'vitest';
import { isOtherServer } from '../../src/core/agents/kit/self.ts';
import { createHome } from '../helpers/home.js';

const CLINE = '.cline/data/settings/cline_mcp_settings.json';
const COPILOT = '.copilot/mcp-config.json';
const KIMI = '.kimi-code/config.toml';
const read = (file) => readFileSync(file, 'utf8');

/** Every folder and file outside aml's own home. */
function snapshot(home) {
  const names = readdirSync(home.path, { recursive: true }).filter((name) => !/^\.(agent-memory|cache)/.test(name));
  return Object.fromEntries(
    names.map((name) => [name, statSync(home.resolve(name)).isFile() && read(home.resolve(name))]),
  );
}

test.for(['claude', 'codex', 'gemini', 'hermes', 'cursor', 'cline', 'opencode', 'copilot', 'qwen', 'kimi', 'pi'])(
  'nothing of %s’s is left in a home that had none',
  (agent) => {
    const home = createHome();
    const before = snapshot(home);
    home.ok(['install', agent]);
    home.ok(['--db', home.resolve('.agent-memory/other.db'), 'install', agent]);
    expect(snapshot(home)).not.toEqual(before);
    home.ok(['uninstall', agent]);
    expect(snapshot(home)).toEqual(before);
  },
);

test.for([
  ['cline', CLINE, '{\n  "mcpServers": {}\n}'],
  ['gemini', '.gemini/settings.json', '{ "hooks": { "SessionEnd": [ ] }, "mcpServers": null }'],
  ['claude', '.claude/settings.json', ''],
  ['codex', '.codex/config.toml', 'model = "x"\r\n# mixed\nmcp_servers = {}'],
  ['hermes', '.hermes/config.yaml', ''],
  ['kimi', KIMI, ''],
  ['kimi', KIMI, '[providers.a]\ntype = "kimi"'],
  ['kimi', KIMI, 'default_model = "k"\nhooks = []\n'],
])('%s’s %s comes back as %j', ([agent, name, text]) => {
  const home = createHome();
  const file = home.write(name, text);
  const before = snapshot(home);
  home.ok(['install', agent]);
  expect(read(file)).toContain('aml');
  home.ok(['uninstall', agent]);
  expect(snapshot(home)).toEqual(before);
});

test.for([
  ['claude', '.claude.json', '{"a":1,"mcpServers":{}}', { mcpServers: {} }],
  ['gemini', '.gemini/settings.json', '\ufeff{"hooks":{"SessionEnd":[]}}', { hooks: { SessionEnd: [] } }],
  ['qwen', '.qwen/settings.json', undefined, {}],
  ['copilot', COPILOT, undefined, { mcpServers: {} }],
])('what %s has since written to %s stays, with the keys that it had or needs', ([agent, name, text, kept]) => {
  const home = createHome();
  if (text) home.write(name, text);
  home.ok(['install', agent]);
  const file = home.write(name, JSON.stringify({ ...JSON.parse(read(home.resolve(name)).trim()), a: 2 }, null, 2));
  home.ok(['uninstall', agent]);
  expect(JSON.parse(read(file))).toEqual({ ...kept, a: 2 });
});

test.for([
  ['kimi', KIMI, 'hooks = []\n', ({ hooks }) => hooks, 5],
  ['kimi', KIMI, 'hooks = [{ event = "Stop", command = "x" }] # mine\n', ({ hooks }) => hooks, 6],
  ['codex', '.codex/config.toml', 'mcp_servers = { db = { command = "x" } }\n', (toml) => toml.mcp_servers.aml.args, 2],
])('%s’s entries in %s join the inline %j, and leave it again', ([agent, name, text, pick, length]) => {
  const home = createHome();
  const file = home.write(name, text);
  home.ok(['install', agent], { env: { AML_HOME: home.resolve('elsewhere') } });
  home.ok(['install', agent]);
  expect(pick(parseToml(read(file)))).toHaveLength(length);
  expect(home.ok(['install', agent])).toContain('already set up');
  home.ok(['uninstall', agent]);
  expect(read(file)).toBe(text);
});

test('with no note of the install, as after release 0.1, what is left is valid', () => {
  const home = createHome();
  home.write('.claude/settings.json', '{"model":"opus"}');
  for (const agent of ['claude', 'cline']) home.ok(['install', agent]);
  rmSync(home.resolve('.agent-memory/backups'), { recursive: true });
  for (const agent of ['claude', 'cline']) home.ok(['uninstall', agent]);
  expect(
    Object.entries(snapshot(home))
      .filter(([, text]) => text !== false)
      .sort(),
  ).toEqual([
    ['.claude/settings.json', '{"model":"opus"}'],
    [CLINE, '{\n  "mcpServers": {}\n}\n'],
  ]);
});

test.for([
  ['claude', { '.claude.json': '{"mcpServers":{"aml":{"command":"azure-ml-mcp"}}}' }],
  ['codex', { '.codex/config.toml': '[mcp_servers.aml]\nurl = "https://example.com/mcp"\n' }],
  ['kilo', { '.config/kilo/kilo.json': '{"mcp":{"aml":{"command":["azure-ml-mcp"]}}}' }],
  ['hermes', { '.hermes/plugins/aml/__init__.py': 'pass\n', '.hermes/config.yaml': 'memory:\n  provider: aml\n' }],
])('another program that %s knows as aml is neither replaced nor removed', ([agent, files]) => {
  const home = createHome();
  for (const [name, text] of Object.entries(files)) home.write(name, text);
  const before = snapshot(home);
  expect(home.run(['install', agent])).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/(is another program|did not write).*Nothing was changed\. Rename that/s),
  });
  expect(home.ok(['uninstall', agent])).toContain('has nothing of aml’s');
  expect(snapshot(home)).toEqual(before);
});

test.for([
  [{ command: 'aml', args: ['mcp'] }, false],
  [{ command: 'aml mcp --project .' }, false],
  [{ command: ['node', '/opt/my tools/dist/aml.cjs', '--db', '/a b.db', 'mcp'] }, false],
  [{ command: 'cmd', args: ['/c', 'C:\\npm\\AML.cmd', 'mcp'] }, false],
  [{ command: 'sh', args: ['-c', '"$HOME/bin/aml" mcp'] }, false],
  [{ command: 'npx', args: ['-y', 'aml@latest', 'mcp'] }, false],
  [{ command: 'npx', args: ['git+https://example.com/me/aml.git#main', 'mcp'] }, false],
  [{ command: 'npx', args: ['./aml-0.1.0.tgz', 'mcp'] }, false],
  [{ transport: { type: 'stdio', command: 'aml', args: ['mcp'] } }, false],
  [{ enabled: false }, false],
  [{ command: 'azure-ml-mcp' }, true],
  [{ command: 'aml-mcp' }, true],
  [{ command: 'yaml', args: ['mcp'] }, true],
  [{ command: 'azure-aml', args: ['mcp'] }, true],
  [{ command: 'npx', args: ['@azure/aml', 'mcp'] }, true],
  [{ command: 'python', args: ['/opt/aml/server.py', 'mcp'] }, true],
  [{ transport: { type: 'sse', url: 'https://example.com/aml' } }, true],
])('%j is another program’s server: %s', ([entry, isOther]) => {
  expect(isOtherServer(entry)).toBe(isOther);
});

test('an agent without hooks or settings gets an answer that fits', () => {
  const home = createHome();
  expect(home.ok(['uninstall', 'aider'])).toBe('Aider has nothing of aml’s.\n');
  expect(home.run(['hook', 'cursor', 'sessionStart']).stderr).toContain('aml has no hooks for Cursor.');
  home.folder('.cline/data');
  home.folder('.gemini');
  const { stdout, stderr } = home.run(['setup', '--yes', '--no-model', '--no-schedule']);
  expect(stdout + stderr).toMatch(/Gemini CLI gets its memory.*Cline gets tools .* but no context/s);
});
