import { expect, test } from 'vitest';
import { takeGist } from '../../../src/core/assist/account/gist.ts';
import { assistant, bash, tool, writeSession } from '../../helpers/claude.js';
import { createHome } from '../../helpers/home.js';

const edit = (file) => tool('Edit', { file_path: `/code/shop/${file}` });

test.for([
  ['Done. All 41 tests pass. Want me to commit?', ''],
  ['Perfect! The cart now rounds per line. Lint is clean.', 'The cart now rounds per line.'],
  [
    "Here's a summary:\n\n1. **Added a retry** to the [client](src/a.ts)\n   - with jitter\n2. Removed the old queue\n\n## Next steps\n- Ship the retry",
    'Added a retry to the client; Removed the old queue.',
  ],
  ['The totals were wrong:\n```js\nsum(lines)\n```\nTax was added twice.', 'Tax was added twice.'],
  [
    '好了，測試全部通過！\n\n## 總結\n- 匯出改為串流寫入\n- 移除暫存檔案的邏輯',
    '匯出改為串流寫入；移除暫存檔案的邏輯。',
  ],
])('the gist of %j', ([reply, gist]) => expect(takeGist(reply, 300)).toBe(gist));

function summarise(...sessions) {
  const home = createHome();
  for (const [at, records] of sessions.entries())
    writeSession(home, records, { time: `2026-03-${20 - at}`, gitBranch: 'coupons' });
  home.ok(['consolidate']);
  return home.json(['sessions']);
}

test('a summary states the main result and what was delivered, not the last nit', () => {
  const [{ title, summary }] = summarise([
    'let shoppers redeem coupons',
    ...['coupon.js', 'cart.js', 'checkout.js'].map(edit),
    assistant('Coupons are now redeemed at checkout. I kept them per cart because guests have no account.'),
    'nit: a comma',
    edit('cart.js'),
    assistant('Removed the stray comma.'),
    'commit and open a PR',
    bash('cd /tmp/try && git commit -m scratch', '[main 1234567] scratch'),
    bash('git commit -m "No luck"', 'nothing to commit', { failed: true }),
    bash('git commit -qm "$(cat <<\'EOF\'\nAdd coupons\n\nMore.\nEOF\n)"'),
    bash('gh pr create --title "Coupons at checkout"', 'https://github.com/acme/shop/pull/7'),
    assistant('Pushed.'),
  ]);
  expect(title).toBe('Coupons at checkout');
  expect(summary.split('\n')).toEqual([
    'Asked: let shoppers redeem coupons',
    'Outcome: Coupons are now redeemed at checkout. I kept them per cart because guests have no account.',
    'Commits: Add coupons',
    'Pull requests: Coupons at checkout (https://github.com/acme/shop/pull/7)',
    'Decided: I kept them per cart because guests have no account.',
    'Files: cart.js, coupon.js, checkout.js',
  ]);
});

test('a title says what the session was about, where its first words do not', () => {
  const sessions = summarise(
    ['Implement the following plan:\n\n# Plan: Stream the export\n\nIt runs out of memory.', edit('a.js')],
    ['review this branch', assistant('It looks sound.')],
    ['commit the changes', bash('git commit -a', '[coupons 1a2b3c4] Limit coupons to one a day')],
    [
      'fix the merge conflicts from the parent branch',
      bash('git commit -a', '[coupons 2b3c4d5] Merge main into coupons'),
      bash('git commit -a', '[coupons 3c4d5e6] Drop the coupon table'),
      bash('git revert HEAD', '[coupons 4d5e6f7] Revert "Drop the coupon table"'),
      bash('git commit -a', '[coupons 5e6f7a8] Expire coupons at midnight'),
    ],
  );
  expect(sessions.map(({ title }) => title)).toEqual([
    'Stream the export',
    'review this branch: coupons',
    'Limit coupons to one a day',
    'Expire coupons at midnight',
  ]);
});

test('labels follow the person’s language and script', () => {
  const reply = [edit('a.js'), assistant('The export is streamed row by row.')];
  const sessions = summarise(
    ['这个导出太慢了', ...reply],
    ['這個匯出太慢了', ...reply],
    ['rename the 导出 button on the orders page', ...reply],
  );
  expect(sessions.map(({ summary }) => summary.match(/^[^:：]+/gm))).toEqual([
    ['请求', '结果', '文件'],
    ['請求', '結果', '檔案'],
    ['Asked', 'Outcome', 'Files'],
  ]);
});
