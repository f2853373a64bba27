// Checks that cost grows no faster than the input: a 1 GB transcript, and texts made to send patterns into backtracking.
import { appendFileSync, mkdirSync, mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { AML, environmentOf, printTable, runOnce } from './lib/timing.mjs';

// biome-ignore format: a line for each kind of text
const UNITS = [
  ...'a \n\t-./_*`[(<"\\|#1中，',
  'a.', 'a-', 'aA', 'a:', '- ', '[a](', '[[a', '[[a|', '\n- a', '<private>', '<a-hook>',
  'a && ', '$(', 'Error: ', '3月', 'always ', '以后', 'no, ',
  'password', 'password=', 'token: ', '密码是', 'sk-', 'eyJ', '://a:', 'curl ', 'mysql ', '-----BEGIN PRIVATE KEY-----',
];
const scratch = mkdtempSync(join(tmpdir(), 'aml-limits-'));

function startHome() {
  const home = mkdtempSync(join(scratch, 'home-'));
  const folder = join(home, '.claude', 'projects', '-code-shop');
  mkdirSync(join(folder, 'memory'), { recursive: true });
  let count = 0;
  const add = (type, content) => {
    const timestamp = new Date(Date.UTC(2026, 0, 1) + ++count * 1000).toISOString();
    const record = { type, cwd: '/code/shop', sessionId: 's', uuid: `m${count}`, timestamp, message: { content } };
    appendFileSync(join(folder, 's.jsonl'), `${JSON.stringify(record)}\n`);
  };
  const call = (command, content, failed) => {
    add('assistant', [{ type: 'tool_use', id: `t${count}`, name: 'Bash', input: { command } }]);
    add('user', [{ type: 'tool_result', tool_use_id: `t${count - 1}`, content, is_error: failed }]);
  };
  return { folder, add, call, settings: { cwd: home, env: environmentOf(home) } };
}

function measureHugeTranscript() {
  const { folder, add, call, settings } = startHome();
  const log = 'GET /orders/1234 200 12ms 处理完成 key=value\n';
  for (let turn = 0; statSync(join(folder, 's.jsonl'), { throwIfNoEntry: false })?.size < 1e9 || turn === 0; turn++) {
    add('user', `Look at the log of day ${turn}`);
    call('cat server.log', log.repeat(turn === 1000 ? 1_050_000 : 2000), false);
  }
  add('user', 'the last marker');
  const { ms, stdout, stderr } = runOnce(['/usr/bin/time', '-f', '%M', process.execPath, AML, 'ingest'], settings);
  const isFound = runOnce([process.execPath, AML, 'search', 'marker'], settings).stdout.includes('the last marker');
  console.log(
    `1 GB with a 50 MB line: ${Math.round(stderr.trim().split('\n').at(-1) / 1024)} MB at most, ${Math.round(ms / 1000)} s, last message found: ${isFound}. ${stdout}`,
  );
}

/** Sends one text down every route that reads users' text. */
function timeRoutes(unit, length) {
  const { folder, add, call, settings } = startHome();
  const text = `x${unit.repeat(Math.floor(length / unit.length))}!`;
  add('user', text);
  call(text, text, true);
  add('assistant', text);
  writeFileSync(join(folder, 'memory', 'MEMORY.md'), text);
  const aml = (args, input) => runOnce([process.execPath, AML, ...args], { ...settings, input }).ms;
  const prompt = JSON.stringify({ session_id: 'p', cwd: '/code/shop', prompt: text });
  return {
    store: aml(['store'], text),
    ingest: aml(['ingest']),
    consolidate: aml(['consolidate']),
    context: aml(['context', '--project', '/code/shop']),
    search: aml(['search', '--', text.slice(0, length / 10)]),
    hook: aml(['hook', 'claude', 'UserPromptSubmit'], prompt),
  };
}

function measureGrowth(units) {
  const rows = units.flatMap((unit) => {
    const [small, large] = [timeRoutes(unit, 24_000), timeRoutes(unit, 96_000)];
    return Object.keys(small).map((route) => [
      JSON.stringify(unit),
      route,
      Math.round(large[route]),
      (large[route] / small[route]).toFixed(1),
    ]);
  });
  printTable(
    ['repeated', 'route', 'ms at 96,000 characters', '× a quarter of that'],
    rows.sort((a, b) => b[2] - a[2]).slice(0, 20),
  );
}

try {
  const [part, ...units] = process.argv.slice(2);
  if (part !== 'growth') measureHugeTranscript();
  if (part !== 'memory') measureGrowth(units.length > 0 ? units : UNITS);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
