// The few phrases with which a person says outright how long their words hold. Everything subtler is the classifier's.
// Patterns see folded text: lower case, Simplified characters, ASCII punctuation, and no quotations.
import { RIVAL_NAMES } from '../../base/text/claims/rivals.ts';

/**
 * `standing` holds from now on. `emphatic` usually does, but the classifier has to agree. `noted` states a taste or a
 * policy, or asks to have something written down.
 * `retraction` calls something off, and counts only where it contradicts a memory. `forget`
 * asks to drop what was said about something.
 */
export type Cue = 'standing' | 'emphatic' | 'noted' | 'retraction' | 'forget';

const either = (...patterns: string[]): RegExp => new RegExp(patterns.join('|'));
const TOOL = `(?:${[...RIVAL_NAMES].join('|')})`;

/** Words that only ask to remember. They are left out of the rule. */
export const REMEMBER =
  /^(?:(?:remember|keep in mind|bear in mind|don['’]t forget)(?: this)?(?::|,| [-–—]| that\b)|(?:note )?for future reference[:,]?|(?:你|[给給帮幫]我|一定|要)*(?:[记記]住|牢[记記]|切[记記])(?!了|密[码碼]|我(?!们|們|的|是|喜|用|不)|登[录錄入]|用[户戶]))[\s,:，：]*/i;

const STANDING = either(
  // "from now on, sign tags", "in future, ask first"
  '\\b(?:from (?:now|here|this point) on|(?:going|moving) forward(?! with)|in (?:all )?future (?:sessions|work))\\b',
  "^(?:in (?:the )?future|next time),? (?:please|always|never|don't|do not|ask|use|make sure)\\b",
  // 以后都用 uv, 从现在起… but not 以后再说, or 登录以后…
  '^(?:记得)?(?:你|我们|咱们)?(?:以后|今后|往后)(?![端台]|再|会|有|的事|要是|还|才|看|说|想|可能|[^,]*(?:会|再说|再做|再改|再考虑))...',
  '从(?:现在|今天|今)(?:开始|起|以后)',
);

// "we moved from npm to pnpm", "use uv, not pip"
const CHOOSES_TOOL = either(
  `^we(?:'ve| have)? (?:moved|switched|migrated) from ${TOOL} to `,
  `^(?:we )?use ${TOOL}\\b[^,;]{0,30},? (?:not|instead of) ${TOOL}\\b|^we use ${TOOL} here\\b`,
  `^(?:我们|咱们)?(?:这里|这个项目)?(?:都|要)?用的?是? ?${TOOL} ?, ?(?:不是|不要用?|别用|不用) ?${TOOL}`,
);
/** Compiling that pattern takes half as long as Node's start, so only a text that may match it is tried. */
const MAY_CHOOSE_TOOL = /^(?:we(?:'ve| have)? (?:moved|switched|migrated)|(?:we )?use) |用[^,]+, ?[不别]/i;

const EMPHATIC = either(
  // "always sign tags", "you should never force-push", "don't ever mock the database"
  "^(?:(?:you|we) (?:should|must) |(?:remember|make sure) to |i want you to )?(?:always|never(?! ?mind)|(?:don't|do not) ever) (?!\\w+(?:[a-df-z]ed|[a-rtv-z]s)\\b|got|had|been|the)",
  '^(?:whenever|every time|each time) you\\b|^as a (?:general )?rule\\b',
  // 一律用分, 永远不要…, 每次…都要…, 下次先问我
  '一律|永远(?:都)?(?:不|别|要)|^每次[^。]{1,30}都(?:要|先|得)|^下次[^。]{0,25}(?:记得|先|别|不要)|以后(?:都|改用|统一)',
);

const NOTED = either(
  // "I prefer small commits", "we should not touch the vendor folder", 我习惯…
  "^i (?:really |much )?(?:prefer|hate|dislike) (?!(?:it|th(?:is|at|e)|option)\\b)|^we (?:should|must)(?:n't| not)\\b|^我(?:比较|更)?(?:喜欢|习惯|讨厌)(?![这那第])",
  // "add this to CLAUDE.md", "remember to paginate", "note that down"
  '\\b(?:add|put|write|update|note|record)\\b.{0,40}\\b(?:claude|agents|gemini)\\.md',
  "(?<!\\b(?:i|you|we|not|n't) )\\bremember (?:to|this|also)\\b|\\bso (?:that )?you remember\\b|\\b(?:make a )?note (?:this|of (?:this|that)|that down)\\b",
  '(?:写|加|记|更新)[^,。]{0,6}(?:claude|agents|gemini)\\.md|^记得|记一下|记下来',
);

const RETRACTION =
  /^stop \w+ing\b|\b(?:no longer|any ?more|(?:don't|do not) (?:need|have) to)\b|不(?:用|必|需要)再|不再|(?:不用|不必|不需要)[^,。]*了/;

/** It opens its clause, since "don't forget what I said" and "you always forget what I said" mean the opposite. */
const DROP =
  "^(?:(?:you (?:can|may)|(?:can|could) you|just|let's|please) )*(?:forget|ignore|disregard|scratch|drop) (?:about )?";
/** The group is what to forget: "forget what I said about tabs", "drop the tabs rule", 之前说的用 tab 不算了. */
const FORGET = either(
  `${DROP}(?:what(?:ever)? i(?:'ve)? (?:said|told you)(?: earlier| before)?|(?:the|my|that) (?:earlier )?(?:rule|instruction|preference)s?) (?:about|on|regarding|for) (.+)`,
  `${DROP}(?:the|my|that) (.{3,40}) (?:rule|instruction|preference)[.!]?$`,
  '^(?:你?可以|先|就|直接|你(?=[别不]|忘掉))?(?:忘掉|忘了|忘记|别管|不用管)我?(?:之前|以前|上次)?(?:说的|说过的|关于)+(.+?)(?:的(?:要求|规则|约定|话))?吧?[。!]?$',
  '^我?(?:之前|以前|上次)(?:说的|说过的|关于)+(.+?),?(?:都|就)?(?:不算数?了|作废|忘了吧|忘掉吧?)(?=$|[,。!了])',
);

/** It holds for this task alone. */
const PASSING =
  /\b(?:for now|this time|just this once|for (?:this|the) (?:task|session|moment)|today|for later|in a (?:minute|moment|bit))\b|暂时|这次|这一次|本次|这回|今天(?!起|开始)|先不|等下|待会/;
/** It tells how things stand at this moment, as "the build is still red" does. */
const STATUS =
  /\b(?:is|are|was|were|\w+'s) still\b|\bstill (?:fail|broke|not\b|\w+n't)|(?:还是|仍然|依然)(?:不行|失败|报错|没过)/;
const QUESTION = /\?\s*$|^(?:why|what|how|is|does|为什么|为啥|怎么)\b|[吗呢][。!]?$|是不是|要不要/;
const POLITE_ORDER = /\b(?:can|could|would) you\b|(?:好|行|可以)吗|能不能/;

const RESTRAINT =
  /\b(?:no|not|never|\w+n't|dont|stop|avoid|why|only|unless|until|without|ask|wait|before|myself|me)\b|[不别勿没才等]|为什么|为啥|怎么|先问|自己|确认/;

/** The cue with which a clause opens. `rest` is the sentence from that clause on. */
export function findCue(rest: string): Cue | undefined {
  if (FORGET.test(rest)) return isQuestion(rest) ? undefined : 'forget';
  const clause = rest.split(/[,;]| and /, 1)[0] ?? '';
  const isHere = (pattern: RegExp): boolean => (pattern.exec(rest)?.index ?? Number.POSITIVE_INFINITY) < clause.length;
  if (PASSING.test(clause)) return undefined;
  if (REMEMBER.test(rest) || isHere(STANDING) || (MAY_CHOOSE_TOOL.test(rest) && isHere(CHOOSES_TOOL)))
    return 'standing';
  if (isHere(EMPHATIC)) return 'emphatic';
  if (NOTED.test(clause)) return 'noted';
  return RETRACTION.test(clause) ? 'retraction' : undefined;
}

export function isPassing(folded: string): boolean {
  return PASSING.test(folded);
}

export function isStatus(folded: string): boolean {
  return STATUS.test(folded);
}

/** Whether the words ask something, other than politely for what they say. */
export function isQuestion(folded: string): boolean {
  return QUESTION.test(folded) && !POLITE_ORDER.test(folded);
}

/** Whether the words hold the agent back, as "why did you push?" does and "force push" does not. */
export function restrains(folded: string): boolean {
  return RESTRAINT.test(folded);
}

export function readForgotten(folded: string): string {
  return FORGET.exec(folded)?.slice(1).find(Boolean) ?? '';
}
