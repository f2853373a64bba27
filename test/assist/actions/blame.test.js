import { expect, test } from 'vitest';
import { assistant, bash, tool, writeSession } from '../../helpers/claude.js';
import { createHome } from '../../helpers/home.js';

function setUp() {
  const home = createHome();
  const cwd = home.repository('shop');
  const edit = (file) => tool('Edit', { file_path: `${cwd}/${file}` });
  const work = (day, ...records) =>
    writeSession(home, [...records, assistant('Done.')], { cwd, time: `${day}T09:00:00Z` });
  const commit = (day, message, files = {}) => {
    for (const [file, text] of Object.entries(files)) home.write(`shop/${file}`, text);
    home.git(cwd, 'add', '.');
    home.env.GIT_COMMITTER_DATE = `${day}T12:00:00Z`;
    home.git(cwd, 'commit', '-q', '-m', message, '--date', `${day}T12:00:00Z`);
    return home.git(cwd, 'rev-parse', 'HEAD').trim();
  };
  const blame = (...args) => {
    home.ok(['ingest']);
    return home.json(['blame', ...args], { cwd });
  };
  return { home, cwd, edit, work, commit, blame };
}

test.each([
  ['.worktrees/fix/cart', 'src/cart.ts'],
  ['.claude/worktrees/cart', 'src/cart.ts'],
  ['.worktrees/cart/src', 'cart.ts'],
])('a file that was edited in %s is named from the top of its worktree', (folder, file) => {
  const { home, cwd, blame } = setUp();
  const edit = tool('Edit', { file_path: `${cwd}/${folder}/${file}` });
  writeSession(home, ['round the totals', edit, assistant('Done.')], { cwd: `${cwd}/${folder}` });
  expect(blame('src/cart.ts').map((entry) => entry.file)).toEqual(['src/cart.ts']);
});

test('a line leads to its commit and to the request behind it, through a rename too', () => {
  const { home, cwd, edit, work, commit, blame } = setUp();
  work('2026-03-02', 'add a connection pool', edit('src/数据.ts'));
  const first = commit('2026-03-02', 'Add a pool', { 'src/数据.ts': 'pool\n' });
  work('2026-03-04', 'add a query timeout', edit('src/数据.ts'));
  const second = commit('2026-03-04', 'Time out', { 'src/数据.ts': 'pool\ntimeout\n' });
  expect(blame('src/数据.ts').map(({ commit }) => commit.hash)).toEqual([second, first]);
  home.git(cwd, 'mv', 'src/数据.ts', 'src/db.ts');
  commit('2026-03-05', 'Rename');
  commit('2026-03-06', 'Log by hand', { 'src/db.ts': 'pool\ntimeout\nlog\n' });
  work('2026-03-08', 'retry on a lock', edit('src/db.ts'));
  home.write('shop/src/db.ts', 'pool\ntimeout\nlog\nretry\n');

  expect(blame('src/db.ts:1')).toMatchObject([{ request: 'add a connection pool', commit: { hash: first } }]);
  expect(home.ok(['blame', 'db.ts:2:7'], { cwd: 'shop/src' })).toMatch(
    new RegExp(`asked +add a query timeout\n[^]*commit +${second.slice(0, 7)} Time out\n$`),
  );
  expect(home.run(['blame', 'src/db.ts:3'], { cwd })).toMatchObject({
    stdout: '',
    stderr: expect.stringContaining('"Log by hand"'),
  });
  expect(blame('src/db.ts:4')).toMatchObject([{ request: 'retry on a lock', commit: null }]);
  expect(home.run(['blame', 'src/db.ts:5'], { cwd })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('has 4 lines'),
  });
});

test('a range leads to each of its commits, and the end of a path takes lines too', () => {
  const { home, cwd, edit, work, commit, blame } = setUp();
  work('2026-03-02', 'add a connection pool', edit('src/db.ts'));
  const first = commit('2026-03-02', 'Add a pool', { 'src/db.ts': 'pool\nsize\n' });
  work('2026-03-04', 'add a query timeout', edit('src/db.ts'));
  const second = commit('2026-03-04', 'Time out', { 'src/db.ts': 'pool\ntimeout\nsize\n' });
  const commitsOf = (subject) => blame(subject).map(({ commit }) => commit.hash);
  for (const range of ['src/db.ts:1-3', 'db.ts:2,99', 'src/db.ts#L1-L2'])
    expect(commitsOf(range)).toEqual([second, first]);
  expect(commitsOf('db.ts:3')).toEqual([first]);
  commit('2026-03-05', 'Test it', { 'test/db.ts': 'test\n' });
  for (const [subject, message] of [
    ['db.ts:1', 'src/db.ts, test/db.ts'],
    ['src/db.ts:3-1', 'src/db.ts:12-20'],
    ['src/db.ts:pool', 'src/db.ts:12-20'],
    ['src/:3', 'is a folder'],
  ])
    expect(home.run(['blame', subject], { cwd })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(message),
    });
});

test('a squashed line leads to the session whose commit it holds, past another’s commit of the file', () => {
  const { edit, work, commit, blame } = setUp();
  work(
    '2026-03-02',
    'add a connection pool',
    edit('db.ts'),
    bash('git commit -am "Pool the connections"', '[pool 1234abc] Pool the connections'),
  );
  commit('2026-03-03', 'Add a header', { 'db.ts': 'header\n' });
  work('2026-03-04', 'try a lazy import', edit('db.ts'));
  const squash = commit('2026-03-09', 'Pooling (#7)\n\n* Pool the connections', { 'db.ts': 'header\npool\n' });
  expect(blame('db.ts:2')).toMatchObject([{ request: 'add a connection pool', commit: { hash: squash } }]);
  expect(blame('db.ts')[0]).toMatchObject({ request: 'try a lazy import', commit: null });
});

test('a folder gives one entry a request, with its files', () => {
  const { home, cwd, edit, work, blame } = setUp();
  work('2026-03-02', 'add refunds', ...['pay/a.ts', 'pay/eu/vat.ts', 'pay/eu/vat.ts', 'payroll/b.ts'].map(edit));
  work('2026-03-03', 'fix the salaries', edit('payroll/b.ts'), tool('Read', { file_path: `${cwd}/pay/a.ts` }));
  const expected = [{ request: 'add refunds', edits: 3, file: 'pay/eu/vat.ts', files: ['pay/eu/vat.ts', 'pay/a.ts'] }];
  expect(blame('pay/')).toMatchObject(expected);
  home.folder('shop/pay');
  expect(blame('pay')).toMatchObject(expected);
  expect(home.json(['blame', '.'], { cwd: 'shop/pay' })).toMatchObject(expected);
  expect(blame('.')).toHaveLength(2);
});

test('without the repository, the commit is the session’s own next one, and a line is the whole file', () => {
  const home = createHome();
  const edit = tool('Edit', { file_path: '/gone/shop/db.ts' });
  writeSession(home, ['add a connection pool', edit, bash('git commit -am Pool', '[main 1234abc] Pool')], {
    cwd: '/gone/shop',
  });
  home.ok(['ingest']);
  expect(home.run(['blame', 'db.ts:3'])).toMatchObject({
    stdout: expect.stringMatching(/commit +1234abc Pool/),
    stderr: expect.stringContaining('whole file'),
  });
});
