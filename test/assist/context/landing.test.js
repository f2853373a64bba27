import { expect, test } from 'vitest';
import { assistant, bash, tool, writeSession } from '../../helpers/claude.js';
import { createHome } from '../../helpers/home.js';

const SUBJECT = 'Add gift cards to the checkout';
const HOUR = 3_600_000;

/** A session on the branch `gifts` that edited a file and left a to-do. */
function setUp(more = []) {
  const home = createHome();
  const cwd = home.repository('shop');
  const git = (...args) => home.git(cwd, ...args);
  const commit = (file, subject) => {
    home.write(`shop/${file}`, subject);
    git('add', '.');
    git('commit', '-qm', subject);
  };
  const work = (request, gitBranch, file, hoursAgo, records = []) => {
    const todos = [
      { content: 'Model the card', status: 'completed' },
      { content: 'Write the docs', status: 'pending' },
    ];
    const edit = tool('Edit', { file_path: `${cwd}/${file}` });
    const time = Date.now() - hoursAgo * HOUR;
    writeSession(
      home,
      [request, tool('TodoWrite', { todos }), edit, records, assistant('Cards can be redeemed.')].flat(),
      { cwd, gitBranch, time },
    );
  };
  git('switch', '-qc', 'gifts');
  work('add gift cards', 'gifts', 'gift.js', 2, more);
  return { home, git, commit, work, context: (options) => home.ok(['context'], { cwd, ...options }) };
}

const MERGES = {
  'a merge commit': (git) => git('merge', '-q', '--no-ff', '--no-edit', 'gifts'),
  'a fast-forward': (git) => git('merge', '-q', 'gifts'),
  'a squash under another message': (git) => [
    git('merge', '-q', '--squash', 'gifts'),
    git('commit', '-qm', 'Vouchers'),
  ],
  'a squash, and a later change to its file': (git, commit) => [
    git('merge', '-q', '--squash', 'gifts'),
    git('commit', '-qm', 'Vouchers'),
    commit('gift.js', 'Polish'),
  ],
  'a merge, and the branch deleted': (git) => [
    git('merge', '-q', '--no-ff', '--no-edit', 'gifts'),
    git('branch', '-qD', 'gifts'),
  ],
};

test.for(Object.keys(MERGES))('work that landed by %s is said to have, in place of its to-dos', (way) => {
  const { git, commit, context } = setUp();
  commit('gift.js', SUBJECT);
  git('switch', '-q', 'main');
  expect(context()).toContain('Open to-do: Write the docs');
  MERGES[way](git, commit);
  expect(context()).toMatch(/add gift cards[\s\S]*This work has landed: merged into main \([\da-f]{7}, /);
  expect(context()).not.toContain('Write the docs');
});

test('a squashed pull request is known by its number, though its branch is gone', () => {
  const { git, commit, context } = setUp(bash('gh pr create --fill', 'https://github.com/acme/shop/pull/12'));
  git('switch', '-q', 'main');
  git('branch', '-qD', 'gifts');
  commit('other.js', 'Something else (#120)');
  expect(context()).not.toContain('landed');
  commit('gift.js', 'Vouchers (#12)');
  expect(context()).toMatch(/has landed: .*pull\/12/);
});

test('uncommitted work has not landed, though its branch is no further than the trunk', () => {
  const { home, context } = setUp();
  home.write('shop/gift.js', 'half done');
  expect(context()).toContain('Open to-do: Write the docs');
  expect(context()).not.toContain('landed');
});

test('work on the trunk has landed once its files are committed; without git nothing is claimed', () => {
  const { home, git, commit, work, context } = setUp();
  git('switch', '-q', 'main');
  work('fix the footer', 'main', 'foot*.js', 1);
  commit('footer.js', 'Another file');
  expect(context()).toContain('Write the docs');
  commit('foot*.js', 'wip: half a footer');
  expect(context()).toContain('Write the docs');
  commit('foot*.js', 'Fix the footer');
  commit('foot*.js', 'Add licence headers');
  expect(context()).toMatch(
    /fix the footer[\s\S]*has probably landed: its files were committed on main \(\w{7} “Fix the footer”/,
  );
  expect(context({ env: { PATH: home.folder('empty') } })).toContain('Open to-do: Write the docs');
});

test('other branches get a line while they are in flight', () => {
  const { git, commit, work, context } = setUp();
  commit('gift.js', SUBJECT);
  git('switch', '-qc', 'footer', 'main');
  work('rewrite the footer', 'footer', 'footer.js', 1);
  expect(context()).toMatch(/## Other branches in flight\n- .*branch gifts\) add gift cards\n/);
  git('branch', '-qf', 'main', 'gifts');
  expect(context()).not.toContain('gift');
});

test('a commit of the same subject on the trunk is not its work, unless it changes the same files', () => {
  const { git, commit, context } = setUp();
  commit('gift.js', 'Address review comments');
  git('switch', '-q', 'main');
  commit('other.js', 'Address review comments');
  expect(context()).not.toContain('landed');
});

test('a deleted branch is said to be gone, or to have landed if its last commit was squashed', () => {
  const { home, git, commit, work, context } = setUp();
  commit('gift.js', SUBJECT);
  const hash = String(git('rev-parse', '--short', 'HEAD')).trim();
  work('finish the gift cards', 'gifts', 'gift.js', 1, bash('git commit -a', `[gifts ${hash}] ${SUBJECT}`));
  git('switch', '-q', 'main');
  git('branch', '-qD', 'gifts');
  expect(context()).toContain('Its branch is gone from this clone, merged or dropped.\n- Left open: Write the docs');
  home.write('shop/gift.js', SUBJECT);
  git('add', '.');
  git('commit', '-qm', 'Vouchers');
  expect(context()).toContain('has landed: merged into main');
});

test('a merge into develop counts, and a reverted one is said to be so', () => {
  const { git, commit, context } = setUp();
  commit('gift.js', SUBJECT);
  git('switch', '-qc', 'develop', 'main');
  git('merge', '-q', '--no-ff', '-m', 'Take the cards', 'gifts');
  expect(context()).toContain('has landed: merged into develop');
  git('revert', '-m', '1', '--no-edit', 'HEAD');
  expect(context()).toMatch(/was merged into develop \(.*\), and then reverted \(\w{7}\)/);
});
