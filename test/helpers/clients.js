// Runs fresh copies of the real clients with a dummy key, in a network namespace that holds only a mock.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { addStub } from './agents.js';
import { AML, ROOT } from './home.js';
import { need, needProgram, TOOLS } from './needs.js';

const MODULES = join(TOOLS, 'clients', 'node_modules');
const PROGRAMS = {
  claude: join(MODULES, '@anthropic-ai', `claude-code-${process.platform}-${process.arch}`, 'claude'),
  codex: join(MODULES, '.bin', 'codex'),
  gemini: join(MODULES, '.bin', 'gemini'),
  opencode: join(MODULES, `opencode-${process.platform}-${process.arch}`, 'bin', 'opencode'),
};
const DRIVERS = { 'codex-app': 'drive-codex.js', 'opencode-api': 'drive-opencode.js' };
export const NEWER = join(TOOLS, 'newer', 'node_modules', '.bin');
// The namespace is private, so any port is free.
const PORT = 8765;
export const URL = `http://127.0.0.1:${PORT}`;

const VARIABLES = {
  ANTHROPIC_BASE_URL: URL,
  ANTHROPIC_API_KEY: 'dummy',
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  MOCK_KEY: 'dummy',
  GEMINI_API_KEY: 'dummy',
  GOOGLE_GEMINI_BASE_URL: URL,
  GEMINI_MODEL: 'gemini-2.5-flash',
  GEMINI_CLI_TRUST_WORKSPACE: 'true',
  OPENCODE_DISABLE_MODELS_FETCH: '1',
  npm_config_offline: 'true',
};

export const CODEX_CONFIG = `model = "mock"
model_provider = "mock"

[model_providers.mock]
name = "mock"
base_url = "${URL}/v1"
wire_api = "responses"
env_key = "MOCK_KEY"

[features]
plugins = false
apps = false

[analytics]
enabled = false
`;

/** Puts the clients first on the home's PATH and points them at the mock. Skips the test where they are missing. */
export function addClients(context, home) {
  need(context, Object.values(PROGRAMS).every(existsSync), 'the real agent clients');
  needProgram(context, 'unshare', '-n', 'true');
  const bin = home.folder('clients');
  for (const [name, program] of Object.entries(PROGRAMS)) symlinkSync(program, join(bin, name));
  Object.assign(home.env, VARIABLES, { PATH: `${bin}:${home.env.PATH}:/usr/sbin:/sbin` });
  home.write('.codex/config.toml', CODEX_CONFIG);
  const provider = { anthropic: { models: { mock: {} }, options: { baseURL: `${URL}/v1` } } };
  home.write('.config/opencode/opencode.json', JSON.stringify({ model: 'anthropic/mock', provider }, null, 2));
  const settings = {
    security: { auth: { selectedType: 'gemini-api-key' } },
    privacy: { usageStatisticsEnabled: false },
  };
  home.write('.gemini/settings.json', JSON.stringify(settings, null, 2));
}

/** Adds a client that needs a newer Node than aml's own. Call it after `addClients`. */
export function addNewerClient(context, home, name, program = join(NEWER, name)) {
  need(context, existsSync(program), name);
  const stub = addStub(home, name, `PATH='${NEWER}':$PATH exec '${program}' "$@"`);
  symlinkSync(stub, home.resolve('clients', name));
}

export function addQwen(context, home) {
  addNewerClient(context, home, 'qwen');
  Object.assign(home.env, { OPENAI_API_KEY: 'dummy', OPENAI_BASE_URL: `${URL}/v1`, OPENAI_MODEL: 'mock' });
  const settings = { security: { auth: { selectedType: 'openai' } }, memory: { enableManagedAutoMemory: false } };
  home.write('.qwen/settings.json', JSON.stringify(settings));
}

/**
 * The command line that runs `command` beside the mock, and a way to read the requests that the mock has had.
 * `replies` are `{text}`, `{tool, input}` or, for Codex's code mode, `{script}`, in order; after them it says "ok".
 * A first word `aml` is the built one, and `codex-app` and `opencode-api` are the scripts of DRIVERS.
 * With `takesAll`, requests that offer no tools count too.
 */
export function besideMock(home, [program, ...args], replies = [], { takesAll } = {}) {
  const requestsFile = home.write('mock/requests.json', '[]');
  const script = program === 'aml' ? AML : DRIVERS[program] && join(ROOT, 'test', 'helpers', DRIVERS[program]);
  const command = script ? [process.execPath, script, ...args] : [home.resolve('clients', program), ...args];
  const job = home.write('mock/job.json', JSON.stringify({ port: PORT, command, replies, requestsFile, takesAll }));
  const mock = [process.execPath, join(ROOT, 'test', 'helpers', 'mock-model.js'), job];
  return {
    line: ['unshare', '-n', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh', ...mock],
    readRequests: () => JSON.parse(readFileSync(requestsFile, 'utf8') || '[]'),
  };
}

/** Runs a headless client, or aml around one. `sent` is the last request, with JSON's escapes undone. */
export function runClient(home, command, { cwd = '.', replies, env, takesAll } = {}) {
  const { line, readRequests } = besideMock(home, command, replies, { takesAll });
  const { status, stdout, stderr } = spawnSync(line[0], line.slice(1), {
    cwd: home.resolve(cwd),
    env: { ...home.env, ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
    encoding: 'utf8',
    timeout: 100_000,
  });
  if (status !== 0) throw new Error(`${command.join(' ')} exited ${status}: ${stderr}${stdout}`);
  const requests = readRequests();
  return { stdout, stderr, requests, sent: toText(requests.at(-1)) };
}

export function toText(request = '{}') {
  const texts = [];
  JSON.parse(request, (_, value) => (typeof value === 'string' ? texts.push(value) : value));
  return texts.join('\n');
}
