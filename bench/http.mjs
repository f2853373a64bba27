// Clients write and search on loopback through both APIs. The server is then killed in mid-flight, and every write
// that it acknowledged is looked for in the store.
// usage: node bench/http.mjs [SECONDS] [CLIENTS]
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { AML, environmentOf, median, printTable, runOnce } from './lib/timing.mjs';

const [seconds = 60, clients = 50] = process.argv.slice(2).map(Number);
const MOST_ROUNDS = 5000;
const home = mkdtempSync(join(tmpdir(), 'aml-bench-'));
const aml = (...args) => runOnce([process.execPath, AML, ...args], { env: environmentOf(home) }).stdout;
const { url, pid } = JSON.parse(aml('serve', 'start', '--port', '0', '--json'));
const acknowledged = [];
const times = [];
let failures = 0;
let isKilled = false;

async function post(path, body, text) {
  const startedAt = performance.now();
  try {
    const response = await fetch(url + path, {
      method: 'POST',
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(30_000),
    });
    if (!response.ok) failures++;
    else if (text) acknowledged.push(text);
    await response.arrayBuffer();
    times.push(performance.now() - startedAt);
  } catch {
    if (!isKilled) failures++;
  }
}

async function runClient(client) {
  const user = `user${client}`;
  for (let round = 0; round < MOST_ROUNDS && !isKilled; round++) {
    const [memory, message] = ['memory', 'message'].map(
      (kind) => `${kind} <${client}-${round}> on topic${round % 40} 数据库迁移`,
    );
    const query = `topic${round % 40} 迁移`;
    await post('/agentmemory/remember', { content: memory }, memory);
    await post(
      '/api/v1/memory/add',
      { session_id: `${user}-${round >> 3}`, messages: [{ sender_id: user, content: message }] },
      message,
    );
    await post('/agentmemory/search', { query });
    await post('/api/v1/memory/search', { user_id: user, query, top_k: 5 });
  }
}

// The server is detached, and would outlive an interrupted run.
process.on('exit', () => {
  aml('serve', 'stop');
  rmSync(home, { recursive: true, force: true });
});
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));

const running = Array.from({ length: clients }, (_, client) => runClient(client));
await sleep(seconds * 1000);
isKilled = true;
process.kill(pid, 'SIGKILL');
await Promise.all(running);
const records = aml('export')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));
const stored = new Set(records.map(({ content, text }) => content ?? text));
const lost = acknowledged.filter((text) => !stored.has(text)).length;
const slowest = times.toSorted((a, b) => a - b)[Math.floor(times.length * 0.99)];
printTable(
  ['clients', 'seconds', 'requests', 'failed', 'median', '99th percentile', 'writes acknowledged', 'lost to kill -9'],
  [
    [
      clients,
      seconds,
      times.length,
      failures,
      `${Math.round(median(times))} ms`,
      `${Math.round(slowest)} ms`,
      acknowledged.length,
      lost,
    ],
  ],
);
process.exitCode = failures + lost > 0 ? 1 : 0;
