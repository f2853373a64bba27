// Rules that did not fit the start context are given when a prompt enters their ground: the rule on changesets, say,
// at "create a PR".
import { foldForComparing } from '../../base/text/normalize.ts';
import type { App } from '../../store/app.ts';
import { listCorrectedIds } from '../../store/memories/corrected.ts';
import { weighSupport } from '../../store/memories/evidence.ts';
import { type Memory, PROFILE_CATEGORY } from '../../store/memories/memory.ts';
import { selectMemories, toMemoryClause } from '../../store/memories/read.ts';
import type { Project } from '../../store/projects/projects.ts';
import { type Remark, readText } from './remarks.ts';
import { Comparer } from './similarity.ts';
import { splitWording } from './wording.ts';

/** The kinds of request on which a rule may bear, and how a prompt or a rule names each. */
const OCCASIONS: Record<string, RegExp> = {
  commit: /\b(?:commit|push)(?:s|es|ting|ing)?\b|提交|推送/,
  pr: /\b(?:prs?|mrs?|(?:pull|merge) requests?)\b|合并请求/,
  review: /\breview|\b(?:pr|review) (?:comments?|feedback)|评审|审查/,
  test: /\btest(?:s|ing)?\b|测试|单测/,
  fix: /\b(?:fix|bug)(?:es|s|ing)?\b|修复|排查/,
  release: /\b(?:releas|deploy|publish)|发布|发版|部署|上线/,
  ticket: /\b(?:issues?|tickets?)\b|工单/,
};
const MOST_COMPARED = 200;
/** A rule that does not name its occasion has to be classified, so that is done for the best supported alone. */
const MOST_CLASSIFIED = 25;
const MOST_GIVEN = 3;
const PRACTICE_FROM = 0.4;
const SAME_FROM = 0.75;

export interface RulesForPrompt {
  /** The best supported first. */
  due: Memory[];
  /** Whether a rule says this remark already, so that the agent need not store it. */
  isKnown(remark: Remark): boolean;
}

/** `isTold` tells the rules that the session has been given. */
export function findRulesForPrompt(
  app: App,
  remarks: Remark[],
  project: Project | null,
  isTold: (id: number) => boolean,
): RulesForPrompt {
  const named = listOccasions(remarks.map(({ text }) => text).join('\n'));
  let rules: Memory[] | undefined;
  const listRules = (): Memory[] => {
    const [visible, parameters] = toMemoryClause(app, { project, withGlobal: true, category: PROFILE_CATEGORY });
    const best = `SELECT id FROM memories WHERE ${visible} AND source_kind <> 'file' AND length(content) < 600 ORDER BY length(evidence) DESC, id DESC LIMIT ?`;
    rules ??= selectMemories(app.db, `memories.id IN (${best})`, ...parameters, MOST_COMPARED);
    return rules;
  };
  const read = ({ content }: Memory): Remark[] => splitWording(content).map((part) => readText(part, app.segmenter));
  const bears = (rule: Memory, rank: number): boolean =>
    listOccasions(rule.content).some((occasion) => named.includes(occasion)) ||
    (rank < MOST_CLASSIFIED &&
      read(rule).some(({ practice, ofPractice }) => ofPractice >= PRACTICE_FROM && named.includes(practice.occasion)));
  const corrected = named.length > 0 ? listCorrectedIds(app.db, project) : [];
  const untold = named.length > 0 ? listRules().filter(({ id }) => !isTold(id) && !corrected.includes(id)) : [];
  const comparer = new Comparer(remarks);
  return {
    due: untold
      .filter(bears)
      .sort((a, b) => weighSupport(b, app.env.now()) - weighSupport(a, app.env.now()))
      .slice(0, MOST_GIVEN),
    // Near words with a cue may reverse the rule, so only the very same ones count there.
    isKnown: (remark) =>
      listRules().some((rule) =>
        remark.cue
          ? foldForComparing(rule.content) === foldForComparing(remark.text)
          : read(rule).some((part) => comparer.compareAsPoints(part, remark) >= SAME_FROM),
      ),
  };
}

function listOccasions(text: string): string[] {
  const folded = foldForComparing(text);
  return Object.keys(OCCASIONS).filter((occasion) => OCCASIONS[occasion]?.test(folded));
}
