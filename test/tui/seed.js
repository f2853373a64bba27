import { assistant, bash, user, writeSession } from '../helpers/claude.js';
import { createHome } from '../helpers/home.js';
import { amlLine, openTerminal } from '../helpers/terminal.js';

export const SIZES = [{ size: [80, 24] }, { size: [160, 50] }];

/** A project with two sessions and four memories, of which #4 is the newest. */
export function seedHome() {
  const home = createHome();
  const cwd = home.repository('shop');
  const { session } = writeSession(
    home,
    [
      user('导出的订单表是乱码，帮我修一下', { uuid: 'request' }),
      bash('pnpm test', 'AssertionError: wombat', { failed: true }),
      assistant('The file needs a **BOM**:\n\n- write `\\ufeff` first'),
    ],
    { cwd },
  );
  writeSession(home, ['Tune the quokka cache', assistant('Done.')], { cwd, time: '2026-03-05T09:00:00Z' });
  home.ok(['ingest']);
  const memories = [
    { content: '用户偏好使用 Docker 部署', category: 'user_pref' },
    '数据库迁移安排在周五',
    'Run migrations with pnpm db:up',
  ];
  home.storeAll([...memories, { content: 'Staging sleeps at night', category: 'lesson' }], { cwd });
  return { home, cwd, session };
}

export async function openTui(context, home, { args = ['tui'], ...options } = {}) {
  const terminal = openTerminal(context, home, amlLine(...args), { cwd: 'shop', ...options });
  await terminal.sees(/^aml /);
  return terminal;
}

/** Unlike `get`, it does not count as a use. */
export const findMemory = (home, id) => home.json(['list', '--state', 'all']).find((memory) => memory.id === id);
