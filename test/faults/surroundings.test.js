import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { addStub } from '../helpers/agents.js';
import { assistant, writeSession } from '../helpers/claude.js';
import { AML, createHome } from '../helpers/home.js';
import { needProgram } from '../helpers/needs.js';

/** Runs a shell script with mounts of its own. In it, `aml` prints everything on stdout, then its exit code. */
function runWithMounts(context, home, script) {
  needProgram(context, 'unshare', '-m', 'true');
  const prelude = 'aml() { "$NODE" "$AML" "$@" 2>&1; echo "[$1 $?]"; }';
  const env = { ...home.env, NODE: process.execPath, AML };
  return spawnSync('unshare', ['-m', 'sh', '-c', `${prelude}\n${script}`], { env, cwd: home.path, encoding: 'utf8' })
    .stdout;
}

test('a full disk gets a clear error, and once there is room nothing is missing', (context) => {
  const home = createHome();
  writeSession(
    home,
    Array.from({ length: 300 }, (_, index) => assistant(`turn ${index} ${'word '.repeat(500)}`)),
  );
  home.folder('.agent-memory');
  const output = runWithMounts(
    context,
    home,
    `mount -t tmpfs -o size=8m none .agent-memory
     aml store "before the disk filled"
     head -c 7300000 /dev/zero > .agent-memory/ballast
     aml ingest; aml backup
     cat /dev/zero >> .agent-memory/ballast
     aml store "while it is full"
     rm .agent-memory/ballast
     aml ingest; aml list; aml doctor`,
  );
  for (const command of ['ingest', 'backup', 'store'])
    expect(output).toMatch(new RegExp(`aml: .*disk is full.*\\n\\[${command} 1]`));
  expect(output).toMatch(/300 messages.*\[ingest 0].*before the disk filled.*\[doctor 0]/s);
});

test('a read-only home can be searched, and a write says why it cannot be made', (context) => {
  const home = createHome();
  home.ok(['store', 'readable still']);
  const output = runWithMounts(
    context,
    home,
    `mount --bind "$HOME" "$HOME"; mount -o remount,bind,ro "$HOME"; cd "$HOME"
     aml search readable; aml get 1; aml store more; aml --db new.db list`,
  );
  expect(output).toMatch(/readable still\n.*\[search 0].*\[get 0]/s);
  expect(output).toMatch(/aml: .*read-only.*\n\[store 1]\naml: .*read-only.*\n\[--db 1]/);
});

test('on a fresh store, an ingest, a consolidation, ten writes and ten searches run at once', async () => {
  const home = createHome();
  for (let session = 0; session < 30; session++) writeSession(home, Array(50).fill('并发 concurrent work '.repeat(50)));
  const ten = (toArgs) => Array.from({ length: 10 }, (_, index) => toArgs(index));
  const commands = [
    ['ingest'],
    ['consolidate'],
    ...ten((index) => ['store', `write ${'abcdefghij'[index]}`]),
    ...ten(() => ['search', 'work']),
  ];
  const results = await Promise.all(commands.map((args) => home.start(args)));
  expect(results.filter(({ status, stderr }) => status !== 0 || /lock/i.test(stderr))).toEqual([]);
  expect(home.json(['stats'])).toMatchObject({ memories: 10, sessions: 30, messages: 1500 });
});

test('twenty rounds of ingest, consolidate and wrap, some ended by signals, leave no process and no lock', async () => {
  const home = createHome();
  const cwd = home.repository('shop');
  addStub(home, 'claude', 'echo started; [ -n "$WAIT" ] && exec sleep 60; exit 0');
  for (let round = 0; round < 20; round++) {
    const signal = [undefined, 'SIGTERM', 'SIGHUP'][round % 3];
    writeSession(home, [`Fix bug number ${round}`], { cwd });
    const wrapped = home.start(['--db', home.db, 'wrap', 'claude'], { cwd, env: { WAIT: signal ?? '' } });
    if (signal) wrapped.child.stdout.once('data', () => wrapped.child.kill(signal));
    const others = await Promise.all(
      ['ingest', 'consolidate'].map((command) => home.start(['--db', home.db, command])),
    );
    expect(others).toMatchObject([{ status: 0 }, { status: 0 }]);
    expect(await wrapped).toMatchObject(signal ? { signal } : { status: 0 });
  }
  await expect.poll(() => spawnSync('pgrep', ['-f', home.db]).status, { timeout: 10_000 }).toBe(1);
  expect(home.json(['stats']).sessions).toBe(20);
  expect(home.json(['consolidate'])).toHaveProperty('changes');
});
