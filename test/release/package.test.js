import { execFileSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createHome, ROOT } from '../helpers/home.js';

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
    /^(dist\/[^/]+|completions\/.+|integrations\/hermes\/(\w+\.py|plugin\.yaml)|README.*|LICENSE|package\.json)$/;
  expect(files.map(({ path }) => path).filter((path) => !needed.test(path))).toEqual([]);

  execFileSync('tar', ['-xzf', join(source, filename), '-C', home.path]);
  home.folder('package/node_modules/@node-rs');
  for (const name of Object.keys(manifest.dependencies))
    symlinkSync(`${ROOT}node_modules/${name}`, home.resolve('package/node_modules', name));
  const aml = (...args) =>
    execFileSync(home.resolve('package', manifest.bin.aml), args, { cwd: home.path, env: home.env, encoding: 'utf8' });
  expect(aml('demo')).toContain('数据库迁移安排在周五晚上');
  expect(aml('install', 'hermes')).toContain('plugins/aml');
});

test('the lock file holds no download addresses', () => {
  expect(readFileSync(`${ROOT}package-lock.json`, 'utf8')).not.toContain('"resolved"');
});
