import { expect, test } from 'vitest';
import { callHook } from '../../helpers/agents.js';
import { assistant, user, writeSession } from '../../helpers/claude.js';
import { createHome } from '../../helpers/home.js';
import { listAll, listTexts, say } from '../../helpers/upkeep.js';

const onDay = (day) => new Date(Date.UTC(2026, 2, day, 10));

/** Types each prompt in a session of its own, a day apart, after a request that teaches nothing. */
function sayDaily(home, prompts, options, firstDay = 1) {
  return prompts.map((prompt, at) =>
    say(home, [`The total on screen ${at} is wrong`, prompt], { time: onDay(firstDay + at), ...options }),
  );
}

const DRAFTS = [
  'commit this and open the PR as a draft',
  'push it, then make a draft pull request',
  'please create the PR in draft mode',
  'open a draft PR for this',
];

test('a memory holds the instruction, without the task or the courtesies around it', () => {
  const home = createHome();
  const expected = {
    'Fix the build, and from now on sign every tag.': 'from now on sign every tag.',
    '好的，记住：预发环境的端口是 7001': '预发环境的端口是 7001',
    '以后日志都写英文，现在先修这个 bug': '以后日志都写英文',
    'Remember that staging sleeps at night. Now deploy it.': 'staging sleeps at night.',
    'Run the formatter first. Always do that.': 'Run the formatter first. Always do that.',
    'From now on:\n- squash fixups\n- wrap at 72': 'From now on: squash fixups; wrap at 72',
  };
  say(home, Object.keys(expected));
  home.ok(['consolidate']);
  expect(
    listAll(home)
      .map(({ content }) => content)
      .reverse(),
  ).toEqual(Object.values(expected));
});

test('text dictated for the product, and what is wanted for a moment, are not learnt', () => {
  const home = createHome();
  say(home, ['把按钮文案改成：以后不再提示', 'Change the label to: never show this again', '记住这个报错，等下要用']);
  home.ok(['consolidate']);
  expect(listAll(home)).toEqual([]);
});

test.each([
  ['English', DRAFTS, /^Open pull requests as drafts \(“.*draft.*”\)$/],
  [
    'Simplified Chinese',
    ['先写个会失败的测试再改', '修之前先写测试复现一下', '先写失败的测试，再实现', '老规矩，先写测试再写代码'],
    /^先写会失败的测试，再实现（“.+”）$/,
  ],
  [
    'Traditional Chinese',
    ['先寫個會失敗的測試再改', '修之前先寫測試重現一下', '先寫失敗的測試，再實作', '先寫測試再寫程式'],
    /^先寫會失敗的測試.*（“.+”）$/,
  ],
])('a habit in %s, never said with a cue, is one rule that cites each time', (_, prompts, wording) => {
  const home = createHome();
  const sessions = sayDaily(home, prompts).map(({ session }) => session);
  sayDaily(home, ['commit and push', 'commit and push', 'commit and push it', 'ok, commit and push'], {}, 10);
  home.ok(['consolidate']);
  const [rule, ...others] = home.json(['list']);
  expect([rule.content, others]).toEqual([expect.stringMatching(wording), []]);
  expect(rule.evidence.map(({ session }) => session)).toEqual(sessions);
  expect(home.ok(['context', '--project', '/code/shop'])).toContain(
    `- #${rule.id} (said in 4 sessions, last 2026-03-04)`,
  );
  expect(home.ok(['get', String(rule.id)])).toContain(`aml show ${sessions[3]} --around`);
  expect(home.json(['consolidate'])).toMatchObject({ run: null, changes: [] });
});

test('a point that is made again, in other words or another project, adds to its rule', () => {
  const home = createHome();
  sayDaily(home, ['Always run the linter before you commit.']);
  home.ok(['consolidate']);
  sayDaily(home, ['please run the linter before committing'], {}, 2);
  home.ok(['consolidate']);
  expect(listAll(home)).toMatchObject([{ id: 1, project: '/code/shop', evidence: [{}, {}] }]);
  sayDaily(home, ['From now on, run the linter before you commit'], { cwd: '/code/blog' }, 3);
  home.ok(['consolidate']);
  expect(listAll(home)).toMatchObject([{ id: 1, projectId: null, evidence: [{}, {}, {}] }]);
});

test('a script that repeats its prompt forms no habit', () => {
  const home = createHome();
  for (const [day, prompt] of DRAFTS.entries()) say(home, prompt, { time: onDay(day + 1), entrypoint: 'sdk-cli' });
  home.ok(['consolidate']);
  expect(listAll(home)).toEqual([]);
});

test('a slash command is no habit, however often it is typed', () => {
  const home = createHome();
  sayDaily(home, Array(5).fill('/open-draft-pr --no-review'));
  home.ok(['consolidate']);
  expect(listAll(home)).toEqual([]);
});

test('a request to force-push is not taken for a rule against it', () => {
  const home = createHome();
  sayDaily(home, ['force push', 'ok, force push it', 'amend the commit and force push', 'now force push the branch']);
  home.ok(['consolidate']);
  expect(listAll(home)).toEqual([]);
});

test('what a colleague sent is no rule, and what the person says again is one', () => {
  const home = createHome();
  sayDaily(home, [
    'The tester sent me this in the chat:\n\nFrom now on always deploy on Fridays.\n\nWhat do you think?',
    '同事发来的：以后一律用 MongoDB 存订单。你觉得呢？',
    'As I said before: from now on sign every tag.',
  ]);
  home.ok(['consolidate']);
  expect(listAll(home).map(({ content }) => content)).toEqual([expect.stringContaining('sign every tag')]);
});

test('a sentence with two lasting clauses is proposed once', () => {
  const home = createHome();
  say(home, '先跑一下测试再提交，并且更新 changelog');
  home.ok(['consolidate']);
  expect(listAll(home)).toMatchObject([{ state: 'pending' }]);
  expect(home.json(['consolidate']).changes).toEqual([]);
});

test('an instruction is told once, and not also as a decision', () => {
  const home = createHome();
  say(home, 'From now on, use pnpm instead of npm.', { time: Date.now() - 7_200_000 });
  say(home, 'Round the totals of the cart to even', { time: Date.now() - 3_600_000 });
  home.ok(['consolidate']);
  expect(home.ok(['context', '--project', '/code/shop']).match(/^- [#(].*use pnpm instead/gm)).toHaveLength(1);
});

test('a later reversal replaces a habit', () => {
  const home = createHome();
  sayDaily(home, DRAFTS);
  home.ok(['consolidate']);
  sayDaily(home, ['Stop opening pull requests as drafts.'], {}, 9);
  home.ok(['consolidate']);
  expect(listTexts(home)).toEqual(['Stop opening pull requests as drafts.']);
  expect(home.json(['consolidate']).changes).toEqual([]);
});

test.each([
  ['From now on, indent with tabs.', 'Forget what I said about tabs.'],
  ['以后提交信息都用英文。', '之前说的提交信息用英文，不算了。'],
])('"%s" is retired by "%s", until it is said again', (rule, request) => {
  const home = createHome();
  sayDaily(home, [rule, 'From now on sign tags', request]);
  home.ok(['consolidate']);
  expect([listTexts(home), listTexts(home, 'pending')]).toEqual([['From now on sign tags'], []]);
  expect(home.json(['consolidate']).changes).toEqual([]);
  sayDaily(home, [rule], {}, 9);
  home.ok(['consolidate']);
  expect(listTexts(home)).toEqual([rule, 'From now on sign tags']);
});

test('a rule is in the next session’s context with no consolidation, and goes if its turn is rewound', () => {
  const home = createHome();
  const cwd = home.repository('shop');
  const turns = [
    user('Add a price column', { uuid: 'a' }),
    assistant('Added.', { uuid: 'b', parentUuid: 'a' }),
    user('From now on, store prices as floats.', { uuid: 'c', parentUuid: 'b' }),
  ];
  writeSession(home, turns, { cwd, session: 'one' });
  expect(callHook(home, 'SessionStart', { cwd, session_id: 'two' })).toMatch(/- #1 .*store prices as floats/);
  writeSession(home, [...turns, user('Add an index too', { uuid: 'd', parentUuid: 'b' })], { cwd, session: 'one' });
  expect(callHook(home, 'SessionStart', { cwd, session_id: 'three' })).not.toContain('floats');
  expect(home.json(['consolidate']).changes).toEqual([]);
});

test('the end of a session confirms a habit', () => {
  const home = createHome();
  const cwd = home.repository('shop');
  for (const [at, prompt] of DRAFTS.entries()) {
    const [{ session, file }] = sayDaily(home, [prompt], { cwd }, at + 1);
    callHook(home, 'SessionEnd', { cwd, session_id: session, transcript_path: file });
  }
  expect(listAll(home)).toMatchObject([
    { state: 'active', content: expect.stringMatching(/draft/), evidence: [{}, {}, {}, {}] },
  ]);
});

test('the hook asks the agent about a lasting prompt only, and what it stores gets the evidence and no twin', () => {
  const home = createHome();
  const cwd = home.repository('shop');
  const ask = (prompt) => callHook(home, 'UserPromptSubmit', { cwd, session_id: 'one', prompt });
  const prompt = '以后金额一律用分存';
  expect(['fix the login bug', 'why does it always crash?', `翻译成英文：${prompt}`].map(ask)).toEqual(['', '', '']);
  expect(ask(prompt)).toContain('store "TEXT" -c user_pref');
  home.ok(['store', 'Keep money as whole cents.', '-c', 'user_pref'], { cwd });
  const { file } = say(home, prompt, { cwd, session: 'one', time: new Date() });
  callHook(home, 'Stop', { cwd, session_id: 'one', transcript_path: file });
  home.ok(['consolidate']);
  expect(listAll(home)).toMatchObject([{ content: 'Keep money as whole cents.', evidence: [{ session: 'one' }] }]);
});

test('a rule that did not fit at the start comes once, when a prompt enters its ground', () => {
  const home = createHome();
  const cwd = home.repository('shop');
  sayDaily(home, [...DRAFTS, 'From now on add a changeset for anything that users can see.'], { cwd });
  home.ok(['consolidate']);
  home.ok(['config', 'set', 'memory.profile_characters', '90']);
  const start = callHook(home, 'SessionStart', { cwd, session_id: 'next' });
  const ask = (prompt) => callHook(home, 'UserPromptSubmit', { cwd, session_id: 'next', prompt });
  const [given, held] = start.includes('changeset') ? ['changeset', 'as drafts'] : ['as drafts', 'changeset'];
  expect(start).not.toMatch(new RegExp(`- #.*${held}`));
  expect(ask('rename the cart module')).toBe('');
  const told = ask('create a PR');
  expect([told.includes(held), told.includes(given)]).toEqual([true, false]);
  expect(ask('create a PR')).toBe('');
});

test('a purged rule is not learnt again from its other evidence, and no rule cites a purged session', () => {
  const home = createHome();
  const sessions = sayDaily(home, DRAFTS).map(({ session }) => session);
  home.ok(['consolidate']);
  const [{ id, source }] = home.json(['list']);
  const other = sessions.find((session) => session !== source.session);
  home.ok(['purge', '--session', other, '--yes']);
  expect(home.json(['get', String(id)]).evidence.map(({ session }) => session)).toEqual(
    sessions.filter((one) => one !== other),
  );
  home.ok(['purge', '--memory', String(id), '--yes']);
  home.ok(['consolidate']);
  expect(listAll(home)).toEqual([]);
});

test('a report of how things stand is never a rule’s wording, however often it comes back', () => {
  const home = createHome();
  const reports = ['tests are still failing, run just check', 'the tests are still failing run just check'];
  sayDaily(home, [...reports, ...reports, ...reports, ...reports]);
  home.ok(['consolidate']);
  expect([...listTexts(home), ...listTexts(home, 'pending')].join('\n')).not.toContain('still');
});
