import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { NEWER } from '../helpers/clients.js';
import { createHome, ROOT } from '../helpers/home.js';
import { need } from '../helpers/needs.js';

test('the package holds only what it needs, and runs elsewhere with none but its own dependencies', () => {
  const home = createHome('测试 用户');
  const { scripts: _, ...manifest } = JSON.parse(readFileSync(`${ROOT}package.json`, 'utf8'));
  // Packing runs the build, which would take dist/ away from under the other tests. So a copy without scripts is packed.
  const source = home.folder('source');
  for (const name of readdirSync(ROOT).filter((one) => !/^(node_modules|\.git|\.cache)$/.test(one))) {
    cpSync(join(ROOT, name), join(source, name), { recursive: true });
  }
  home.write('source/package.json', JSON.stringify(manifest));
  const [{ filename, files }] = JSON.parse(
    execFileSync('npm', ['pack', '--json', '--no-update-notifier'], { cwd: source, env: home.env }),
  );
  const needed =
    /^(dist\/[^/]+|completions\/.+|integrations\/(.+\.js|hermes\/(\w+\.py|plugin\.yaml))|README.*|LICENSE|package\.json)$/;
  expect(files.map(({ path }) => path).filter((path) => !needed.test(path))).toEqual([]);

  execFileSync('tar', ['-xzf', join(source, filename), '-C', home.path]);
  home.folder('package/node_modules/@node-rs');
  for (const name of [...Object.keys(manifest.dependencies), 'better-sqlite3'])
    symlinkSync(`${ROOT}node_modules/${name}`, home.resolve('package/node_modules', name));
  const aml = (...args) =>
    execFileSync(home.resolve('package', manifest.bin.aml), args, { cwd: home.path, env: home.env, encoding: 'utf8' });
  expect(aml('demo')).toContain('数据库迁移安排在周五晚上');
  expect(aml('install', 'hermes')).toContain('plugins/aml');
});

test('a newer Node runs this build with the SQLite that needs no compiler, and keeps a code cache of its own', (context) => {
  need(context, existsSync(join(NEWER, 'node')), 'a newer Node');
  const home = createHome();
  home.ok(['store', '迁移安排在周五', '--pin']);
  cpSync(join(ROOT, 'dist'), home.resolve('aml/dist'), { recursive: true });
  symlinkSync(`${ROOT}node_modules/@node-rs`, join(home.folder('aml/node_modules'), '@node-rs'));
  const aml = (...args) =>
    spawnSync(join(NEWER, 'node'), ['aml/dist/aml.cjs', ...args], { cwd: home.path, env: home.env, encoding: 'utf8' });
  expect(aml('list')).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/SQLite is not installed.*Install aml again/s),
  });

  symlinkSync(join(NEWER, '..', 'better-sqlite3'), home.resolve('aml/node_modules/better-sqlite3-13'));
  expect(aml('hook', 'claude', 'SessionStart').stdout).toContain('迁移安排在周五');
  expect(aml('search', '迁移').stdout).toContain('迁移安排在周五');
  const caches = readdirSync(home.resolve('aml/dist')).filter((name) => name.endsWith('.cache'));
  expect(caches.map((name) => name.split('-')[0]).sort()).toEqual(['hook', 'hook', 'main', 'main']);
  expect(aml('demo').stdout).toContain('数据库迁移安排在周五晚上');
});

test('the lock file holds no download addresses', () => {
  expect(readFileSync(`${ROOT}package-lock.json`, 'utf8')).not.toContain('"resolved"');
});

// npm drops the field when it rewrites the file. Without it, `npm ci` runs node-gyp and leaves SQLite out if that fails.
test('the lock file says that better-sqlite3 13 is not to be built', () => {
  const { packages } = JSON.parse(readFileSync(`${ROOT}package-lock.json`, 'utf8'));
  expect(packages['node_modules/better-sqlite3-13'].gypfile).toBe(false);
});

// Such a script compiles or downloads, and npm drops an optional package whose script fails.
test('of the packages installed with aml, only the SQLite for older Nodes has an install script', () => {
  const { packages } = JSON.parse(readFileSync(`${ROOT}package-lock.json`, 'utf8'));
  const scripted = Object.entries(packages).filter(
    ([path, { dev, hasInstallScript }]) => path && !dev && hasInstallScript,
  );
  expect(scripted.map(([path]) => path)).toEqual(['node_modules/better-sqlite3']);
});
