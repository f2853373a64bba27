// Keeps a store, vault and sync repository as this version writes them, for every later version to open.
// Run it once for each release that changes a format: node scripts/freeze-formats.mjs NAME
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const fixture = join(ROOT, 'test', 'promises', 'fixtures', process.argv[2]);
// The store records where it read and wrote, so the place is a neutral one.
const home = '/tmp/aml-fixture';
const env = { HOME: home, PATH: `${home}/bin:/usr/bin:/bin`, TZ: 'UTC' };
const run = (program, ...args) => execFileSync(program, args, { cwd: home, env, encoding: 'utf8' });
const AML = join(ROOT, 'dist', 'aml.cjs');
const aml = (...args) => run(process.execPath, AML, ...args);

function write(path, content) {
  mkdirSync(dirname(join(home, path)), { recursive: true });
  writeFileSync(join(home, path), content);
}

function writeHistory() {
  const turns = [
    ['user', '导出的订单表是乱码。以后金额一律用分存储。'],
    ['assistant', [{ type: 'tool_use', id: 't1', name: 'Bash', input: { command: 'make test' } }]],
    ['user', [{ type: 'tool_result', tool_use_id: 't1', content: 'Error: no BOM', is_error: true }]],
    ['assistant', 'The export needs a byte order mark.'],
  ];
  const toLine = ([type, content], index) => {
    const timestamp = `2026-03-02T10:00:0${index}.000Z`;
    return `${JSON.stringify({ type, cwd: '/code/shop', sessionId: 's1', uuid: `m${index}`, timestamp, message: { content } })}\n`;
  };
  write('.claude/projects/-code-shop/s1.jsonl', turns.map(toLine).join(''));
  write('.claude/projects/-code-shop/memory/MEMORY.md', '- The dev server uses port 3000\n');
}

mkdirSync(fixture);
mkdirSync(home);
try {
  // With aml on the PATH, what agents are told names no folder of this checkout.
  mkdirSync(join(home, 'bin'));
  symlinkSync(AML, join(home, 'bin', 'aml'));
  writeHistory();
  aml('ingest');
  aml('store', '用户偏好使用 Docker 部署', '-c', 'user_pref', '-t', '部署,docker', '--pin');
  aml('store', 'We use npm', '--project', '/code/shop');
  aml('store', 'We use pnpm', '--supersedes', '3', '--importance', '0.9', '--ttl', '100y');
  aml('store', 'The dev server uses port 8080', '--project', '/code/shop');
  aml('store', 'An archived note');
  aml('delete', '6');
  aml('store', 'A purged note');
  aml('purge', '--memory', '7', '--yes');
  aml('consolidate');
  aml('update', '2', '--content', '用户偏好使用 Docker Compose 部署');
  const input = JSON.stringify({ session_id: 's2', cwd: '/code/shop', source: 'startup' });
  execFileSync(process.execPath, [AML, 'hook', 'claude', 'SessionStart'], { cwd: home, env, input });
  run('git', 'init', '-q', '--bare', 'remote.git');
  aml('config', 'set', 'sync.history', 'true');
  aml('sync', join(home, 'remote.git'));
  aml('vault', 'vault');
  aml('backup', 'aml.db');

  const answers = ['list --state all', 'inbox', 'show s1', 'told'].map((line) => [
    line,
    JSON.parse(aml(...line.split(' '), '--json')),
  ]);
  writeFileSync(join(fixture, 'answers.json'), `${JSON.stringify(Object.fromEntries(answers), null, 1)}\n`);
  writeFileSync(join(fixture, 'aml.db.gz'), gzipSync(readFileSync(join(home, 'aml.db'))));
  cpSync(join(home, 'vault'), join(fixture, 'vault'), { recursive: true });
  run('git', '-C', 'remote.git', 'bundle', 'create', '-q', join(fixture, 'sync.bundle'), '--branches');
} finally {
  rmSync(home, { recursive: true });
}
