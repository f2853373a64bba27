// What scripts may rely on. contract.json only ever grows: AML_EXTEND_CONTRACT=1 adds what is new to it.
import { readFileSync, writeFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { generateFiles, readHelp } from '../../scripts/reference.mjs';
import { assistant, bash, tool, writeMemoryFile, writeSession } from '../helpers/claude.js';
import { createHome, ROOT } from '../helpers/home.js';
import { connectMcp } from '../helpers/mcp.js';

const FILE = `${ROOT}test/promises/fixtures/contract.json`;
const readContract = () => JSON.parse(readFileSync(FILE, 'utf8'));

function expectKept(part, actual) {
  if (process.env.AML_EXTEND_CONTRACT) {
    const contract = readContract();
    for (const [name, items] of Object.entries(actual)) {
      contract[part][name] = [...new Set([...(contract[part][name] ?? []), ...items])];
    }
    writeFileSync(FILE, `${JSON.stringify(contract, null, 1).replaceAll(/\n {3}|\n {2}(?=])/g, '')}\n`);
  }
  const promised = readContract()[part];
  expect(Object.keys(actual).sort(), 'each is promised, and each promised one is there').toEqual(
    Object.keys(promised).sort(),
  );
  for (const [name, items] of Object.entries(promised))
    expect(actual[name], name).toEqual(expect.arrayContaining(items));
}

/** Every field at any depth with its type, such as `hits[].score:number`. A null may be of any type. */
function listFields(value, path = '') {
  if (Array.isArray(value))
    return [`${path}:array`, ...new Set(value.flatMap((item) => listFields(item, `${path}[]`)))];
  if (value === null || typeof value !== 'object') return [value === null ? path : `${path}:${typeof value}`];
  return Object.entries(value).flatMap(([key, inner]) => listFields(inner, `${path}.${key}`));
}

test('commands and flags stay, each with examples, and the reference is up to date', () => {
  const home = createHome();
  const aml = (...args) => home.ok(args);
  const help = readHelp(aml);
  const flagsOf = (text) =>
    [...text.matchAll(/^ {2}(?:(-\w), )?(--[\w-]+(?: <)?)/gm)].flatMap((match) => match.slice(1).filter(Boolean));
  expectKept('flags', Object.fromEntries(Object.entries(help).map(([name, text]) => [name, flagsOf(text)])));
  for (const [name, text] of Object.entries(help)) expect(text, name).toMatch(/Examples:\n.*aml /);
  for (const [path, content] of Object.entries(generateFiles(aml, help))) {
    expect(readFileSync(ROOT + path, 'utf8'), `${path} is outdated: npm run generate`).toBe(content);
  }
});

test('JSON fields stay', () => {
  const home = createHome();
  const cwd = home.repository('shop');
  const steps = [
    bash('make test', 'Error: no cart', { failed: true }),
    tool('Edit', { file_path: `${cwd}/cart.ts` }),
    bash('make test', 'ok'),
  ];
  writeSession(home, ['Fix the cart in cart.ts', ...steps, assistant('The cart is fixed')], {
    cwd,
    session: 's1',
    gitBranch: 'main',
  });
  writeMemoryFile(home, cwd, 'MEMORY.md', '- The cart service uses port 3000');
  home.git('.', 'init', '-q', '--bare', 'remote.git');
  home.write('shop/notes.jsonl', '{"content":"imported"}');
  const lines = `ingest | store cart-rule -t a | get 2 | update 2 -c project | pin 2 | unpin 2 | delete 2 | restore 2 | list | clean
    | search cart | sessions | show s1 | projects | stats | context | blame cart.ts | fix Error:_no_cart | how test | related cart.ts
    | store The_cart_service_uses_port_8080 | consolidate | inbox | accept 1 | undo | reject 1 | log | import notes.jsonl
    | vault ../notes | sync ../remote.git | serve status | purge --memory 2 --yes | install claude | uninstall claude
    | backup | reindex | vacuum | doctor | config get search.mode`;
  const commands = lines.split('|').map((line) => line.trim());
  const run = (line) =>
    JSON.parse(home.run([...line.split(' ').map((word) => word.replaceAll('_', ' ')), '--json'], { cwd }).stdout);
  expectKept('json', Object.fromEntries(commands.map((line) => [line, listFields(run(line))])));
});

test('MCP tools and their parameters stay', async () => {
  const { client } = await connectMcp(createHome(), { flags: ['--agentmemory', '--sinomem'] });
  const toEntry = ({ name, inputSchema: { properties = {}, required = [] } }) => [
    name,
    [`requires ${required.join(' ') || 'nothing'}`, ...Object.keys(properties)],
  ];
  expectKept('tools', Object.fromEntries((await client.listTools()).tools.map(toEntry)));
});

test('routes stay', async () => {
  const home = createHome();
  const { url } = home.json(['serve', 'start', '--port', '0']);
  onTestFinished(() => home.run(['serve', 'stop']));
  for (const route of readContract().routes) {
    const [method, path] = route.split(' ');
    const { status } = await fetch(url + path, { method, body: method === 'POST' ? '{}' : undefined });
    expect([200, 400, 422], route).toContain(status);
  }
});
