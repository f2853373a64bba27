import { spawnSync } from 'node:child_process';
import { onTestFinished } from 'vitest';

/** Starts `aml serve` in the background on a free port, and calls it with the real curl. */
export function startServer(home, flags = [], options = {}) {
  const { url, pid } = home.json(['serve', 'start', '--port', '0', ...flags], options);
  onTestFinished(() => home.run(['serve', 'stop']));
  const base = url.replace('0.0.0.0', '127.0.0.1');
  /** Without a body, a GET. It sends no Content-Type of JSON. */
  const call = (path, body, ...more) => {
    const input = typeof body === 'object' ? JSON.stringify(body) : body;
    const args = [
      '-sS',
      '-w',
      '\n%{http_code}',
      ...(body === undefined ? [] : ['--data-binary', '@-']),
      ...more,
      base + path,
    ];
    const { stdout } = spawnSync('curl', args, { input, encoding: 'utf8', env: home.env });
    const cut = stdout.lastIndexOf('\n');
    return { status: Number(stdout.slice(cut + 1)), body: JSON.parse(stdout.slice(0, cut)) };
  };
  return { url: base, pid, call };
}
