import { expect, test } from 'vitest';
import { createHome } from '../helpers/home.js';
import { say } from '../helpers/upkeep.js';

test('a question in the words of an outdated statement leads with the later one', () => {
  const home = createHome();
  say(home, 'we moved from yarn to bun', { time: '2026-05-10T10:00:00Z' });
  say(home, 'we use yarn', { time: '2026-02-10T10:00:00Z' });
  home.ok(['ingest']);
  expect(home.search('do we use yarn')[0].text).toBe('we moved from yarn to bun');
});

test('the same holds in Chinese, and another project’s move replaces nothing', () => {
  const home = createHome();
  say(home, '我们用 yarn 装依赖', { time: '2026-02-10T10:00:00Z' });
  say(home, '我们从 yarn 迁移到 bun 了', { time: '2026-05-10T10:00:00Z', cwd: '/code/other' });
  home.ok(['ingest']);
  expect(home.search('用 yarn 装依赖吗')[0].text).toBe('我们用 yarn 装依赖');
  say(home, '不要用 yarn 装依赖，改用 bun', { time: '2026-06-10T10:00:00Z' });
  home.ok(['ingest']);
  expect(home.search('我们用 yarn 装依赖')[0].text).toBe('不要用 yarn 装依赖，改用 bun');
});
