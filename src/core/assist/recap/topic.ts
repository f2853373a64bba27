import type { Db } from '../../store/db/db.ts';
import { type StoredSession, TITLE_RANK } from '../../store/history/history.ts';
import { hasReason, listDecisions, listLeftOver } from '../account/decisions.ts';
import type { Deliveries, PullRequest } from '../account/deliveries.ts';
import { type Exchange, listEditedFiles, readEdits } from '../account/exchanges.ts';
import { chooseTitle, namesSubject } from '../account/goal.ts';
import { findLanding } from '../account/landing.ts';
import { measureWidth, shortenStatement, splitSentences } from '../account/prose.ts';
import type { Repository } from '../account/repository.ts';
import { chooseResults } from '../account/results.ts';
import { readWrittenSummary } from '../account/summary.ts';

/** The part of a session that lies in the period. */
export interface Stint extends Deliveries {
  session: StoredSession;
  exchanges: Exchange[];
  /** Whether that is all of the session, so that what was written about the whole holds for it. */
  isWhole: boolean;
}

/** One piece of work: the sessions of a topic branch, or a single session. */
export interface Topic {
  title: string;
  /** False where something was only looked into. */
  hasChanges: boolean;
  /** How much work it was, for comparing topics. */
  size: number;
  outcomes: string[];
  /** How many more commits there are than the outcomes name. */
  moreCommits: number;
  decisions: string[];
  pullRequests: PullRequest[];
  isMerged: boolean;
  open: string[];
}

const OUTCOMES_NAMED = 3;
const DECISIONS_NAMED = 2;
const OPEN_NAMED = 3;
const RESULT_WIDTH = 300;
const HEADLINE_WIDTH = 170;
/** An answer of this width took some looking into. */
const THOROUGH_ANSWER = 800;
/** Matches a sentence that reports a change, and captures it without its preamble. */
const STATES_CHANGE =
  /^(?:(?:done|the fix)\W+)?(?:I(?:['’]ve| have)? )?(?:successfully )?((?:[a-z]+ed|built|made|wrote|split) .{20,}|.{8,}\b(?:now|no longer)\b.*[^:]|(?:已|新增|修[复復]|[实實][现現]).{8,})$/i;
/** A request that reads as the name of a task. */
const NAMES_CHANGE =
  /^(?:add|apply|build|create|implement|write|update|fix|remove|rename|refactor|replace|move|make|support|improve|migrate|upgrade|generate|split|新增|添加|修[复復]|[实實][现現]|重[构構])[^…?？]*$/i;
const COMMIT_TYPE = /^(\w+)(?:\([^)]*\))?!?: /;
/** Commits that go with any work, and tell a reader nothing about it. */
const ROUTINE_COMMIT =
  /^(?:chore|style|tests?|docs?)\b|^(?:merge|revert|wip|fixup)\b|\b(?:review|feedback|lint\w*|typo|format\w*|gofmt|unused|changelog|comments)\b/i;

/** Undefined for a chore, such as a session that only pushed. */
export function describeTopic(db: Db, stints: Stint[], repository: Repository | undefined): Topic | undefined {
  const countEdits = ({ exchanges }: Stint): number => exchanges.reduce((sum, { edits }) => sum + edits.length, 0);
  const [main, last] = [stints.toSorted((a, b) => countEdits(b) - countEdits(a))[0], stints.at(-1)] as [Stint, Stint];
  const commits = stints.flatMap((stint) => stint.commits);
  const pullRequests = stints.flatMap((stint) => stint.pullRequests);
  const files = listEditedFiles(stints.flatMap(({ exchanges }) => exchanges));
  const hasChanges = files.length + commits.length > 0;
  const isThorough = main.exchanges.some(({ reply }) => measureWidth(reply) >= THOROUGH_ANSWER);
  const onlyMerges = commits.length > 0 && commits.every(({ subject }) => /^merge /i.test(subject));
  if (onlyMerges || (!hasChanges && !isThorough)) return undefined;
  const written = main.isWhole ? readWrittenSummary(db, main.session) : undefined;
  // A commit's subject was written for colleagues, and a reply only for the person at the keyboard.
  const all = [...new Set(commits.map(({ subject }) => subject))];
  const telling = all.filter((subject) => !ROUTINE_COMMIT.test(subject));
  const results = commits.length === 0 && hasChanges ? chooseResults(main.exchanges, RESULT_WIDTH, 2) : [];
  const sentences = results.flatMap(splitSentences).map((sentence) => sentence.split(/; |；/)[0] ?? sentence);
  const change = sentences.map((sentence) => STATES_CHANGE.exec(sentence)?.[1]).find(Boolean);
  const given = findGivenTitle(db, main, written !== undefined);
  const asked = chooseTitle(main.exchanges, { commits: [], pullRequests: [] }, main.session.branch);
  const isPlanned = main.exchanges.some(({ plan, prompts }) => plan || prompts.some(({ origin }) => origin === 'plan'));
  const task =
    (isPlanned || NAMES_CHANGE.test(asked)) && namesSubject(asked) && !asked.endsWith('…') ? asked : undefined;
  const names = [pullRequests[0]?.title, given.chosen, telling[0], task, change, given.guessed, all[0]];
  const result = change ?? sentences.find((sentence) => !/\bpass(?:es|ing)?\b/.test(sentence));
  const [file] = files;
  const isFileNamed = !file || result?.includes(file);
  const known = names.find(Boolean);
  const name = known ?? (hasChanges ? [!isFileNamed && `\`${file}\``, result].filter(Boolean).join(': ') : asked);
  const title = tidy(name);
  if (!hasChanges && !namesSubject(title)) return undefined;

  const isNew = (subject: string): boolean => !isSame(tidy(subject), title);
  const named = written ? [] : telling.filter(isNew).slice(0, OUTCOMES_NAMED).map(tidy);
  const told = written ? [written] : result && known && result !== known ? [tidy(result)] : [];
  const landing =
    hasChanges && repository
      ? findLanding(repository, {
          session: last.session,
          editedAt: readEdits(db, last.session).at(-1)?.time ?? 0,
          files,
          commits,
          pullRequests,
        })
      : undefined;
  const isMerged = landing?.state === 'merged';
  const isSettled = isMerged || (landing?.state === 'committed' && landing.time > Date.parse(last.session.endedAt));
  return {
    title,
    hasChanges,
    size:
      Math.sqrt(stints.reduce((sum, stint) => sum + countEdits(stint), 0)) + commits.length + 5 * pullRequests.length,
    outcomes: [...told, ...named],
    moreCommits: named.length > 0 ? all.filter(isNew).length - named.length : 0,
    decisions: stints.flatMap(({ exchanges }) => listDecisions(exchanges).filter(hasReason)).slice(-DECISIONS_NAMED),
    pullRequests,
    isMerged,
    open:
      isSettled || !hasChanges
        ? []
        : listLeftOver(last.session, last.exchanges, { commits, pullRequests }).slice(0, OPEN_NAMED),
  };
}

/** A title that the person or the writer chose, or else one that the agent guessed from the first prompt. */
function findGivenTitle(db: Db, { session }: Stint, isWritten: boolean): { chosen?: string; guessed?: string } {
  const rank = db.value<number>('SELECT title_rank FROM sessions WHERE id = ?', session.id) ?? 0;
  const title = session.title ?? undefined;
  if (isWritten || rank === TITLE_RANK.user) return { chosen: title };
  return rank === TITLE_RANK.agent ? { guessed: title } : {};
}

/** `fix(cart): totals` gives `Fix: totals`, and `feat: add coupons` gives `Add coupons`. */
function tidy(subject: string): string {
  const [prefix = '', type = ''] = COMMIT_TYPE.exec(subject) ?? [];
  const rest = subject.slice(prefix.length).replace(/^I(?:['’]ve| have)? (?=[a-z]+ed )|[.。]$/g, '');
  const isPlain = /^(?:|feat|chore)$/i.test(type) || rest.toLowerCase().startsWith(type.toLowerCase());
  const line = shortenStatement(isPlain ? rest : `${type}: ${rest}`, HEADLINE_WIDTH);
  return line.replace(/^[a-z](?=[a-z-]*[ :])/, (letter) => letter.toUpperCase());
}

function isSame(one: string, other: string): boolean {
  return one.slice(0, 40).toLowerCase() === other.slice(0, 40).toLowerCase();
}
