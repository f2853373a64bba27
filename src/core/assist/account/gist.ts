// Chooses the sentences that carry one reply.
import {
  listStatements,
  measureWidth,
  NON_LETTERS,
  type Statement,
  shortenStatement,
  splitSentences,
} from './prose.ts';

/** What a reply says about itself, about the checks that it ran, or about what the agent will do next. */
const ASIDE = new RegExp(
  [
    /^(?:let me|let's|now (?:let|i)|i['’]ll|i(?: now)? (?:have|understand|see)\b(?! \w+ed\b)|if you|want me|would you|should i|shall i|ready (?:to|for)|you(?:'re| are) (?:absolutely )?right|(?:good|great|nice) (?:catch|question|point|call|idea)|waiting|want to|two execution options|now,? here|verification:)/,
    /^(?:here(?:['’]s| is| are)|below is|to summari[sz]e)\b|^(?:\S+ ){0,4}summary\b.{0,40}:$|[?？]\W*$/,
    /^好的?[，,] ?我?[先来來]|^(?:好的?[，,])?(?:讓我|让我|以下是|接下[來来]|要不要|需要我|如果你|[请請])|(?:[總总][結结]|摘要|如下).{0,12}[:：]$/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'i',
);
/** The words of a sentence that only reports that the work is over and its checks pass. */
const STATUS_WORD =
  /\b(?:all|and|are|is|was|has|have|been|the|no|now|with|still|both|everything|it|that|\d+|done|complete[ds]?|finished|perfect|great|excellent|good|looks|ok|ready|successful(?:ly)?|tests?|suite|unit|integration|checks?|lint(?:ing|er)?|type\w*|build(?:s)?|compil\w+|format\w*|pass\w*|green|clean(?:ly)?|errors?|issues?|failures?|changes?|tasks?|implementation|fix(?:es)?|made|applied|in place|committed|pushed|full|zero|diagnostics|new|existing|ci)\b|[測测][試试]|通[過过]|[完做]成|做完|全部?|成功|好了|搞定|[編编][譯译]|[檢检]查|[個个都已過过和了]/gi;
const CONCLUSION_HEADING =
  /summary|result|conclusion|verdict|root cause|bottom line|tl;?dr|what (?:i |was )?(?:changed|did|done)|^(?:the )?(?:fix|changes)|[總总][結结]|摘要|[結结][論论果]|根因|修[復复改]/i;
const SIDE_HEADING =
  /^(?:verif|validat|test(?:s|ing)?\W*$|test (?:results|plan)|files?\b|next|remaining|notes?\b|usage|how to|[驗验][證证]|下一步|[後后][續续])/i;
/** Housekeeping that comes with any change. */
const CHORE = /^(?:added|removed|updated) (?:the |an? |unused )*(?:\S+ )?imports?\b/i;
const SHORTEST_CLAIM = 12;
const ITEM_WIDTH = 130;
/** A lead-in of this width says something by itself. */
const TELLING_LEAD_IN = 50;

/** What a reply comes to, in about `width` columns. Empty where it only says that all is done. */
export function takeGist(reply: string, width: number): string {
  const parts: Statement[] = [];
  let room = width;
  for (const claim of orderClaims(listStatements(reply).filter(isClaim))) {
    const text = claim.isItem ? shortenStatement(splitSentences(claim.text)[0] ?? '', ITEM_WIDTH) : claim.text;
    if (parts.length > 0 && measureWidth(text) > room && room < width / 2) break;
    parts.push({ ...claim, text: shortenStatement(text, room) });
    room -= measureWidth(text) + 2;
  }
  return parts
    .map((part, at) => punctuate(part, parts[at + 1]))
    .join('')
    .trim();
}

/** A reply that opens with its point needs no other. One that opens with a report has its point further down. */
function orderClaims(all: Statement[]): Statement[] {
  const prose = all.filter(({ isRow }) => !isRow);
  const claims = prose.length > 1 ? prose : all;
  const concluding = claims.findIndex(({ heading }) => CONCLUSION_HEADING.test(heading));
  if (concluding <= 2) return claims;
  return [...claims.slice(0, claims[0]?.heading === '' ? 1 : 0), ...claims.slice(concluding)];
}

function punctuate({ text, isItem, heading }: Statement, next: Statement | undefined): string {
  const isChinese = /[\u3000-\u9fff\uff00-\uffef]/.test(text.slice(-20));
  const [bare, gap] = [text.replace(/[.。:：]$/, ''), isChinese ? '' : ' '];
  if (isItem && next?.isItem && next.heading === heading) return bare + (isChinese ? '；' : '; ');
  if (!isItem && /[:：]$/.test(text)) {
    if (next?.isItem && next.heading === text) return text + gap;
    if (measureWidth(text) < TELLING_LEAD_IN) return '';
  }
  return (/[!！…～]$/.test(bare) ? bare : bare + (isChinese ? '。' : '.')) + gap;
}

function isClaim({ text, heading }: Statement): boolean {
  // A path alone, as at the head of a list of changes to it, claims nothing.
  if (ASIDE.test(text) || CHORE.test(text) || SIDE_HEADING.test(heading) || /^`[^` ]+`(?: \(.{0,20}\))?:?$/.test(text))
    return false;
  const rest = text.replaceAll(STATUS_WORD, '').replaceAll(NON_LETTERS, '');
  return measureWidth(rest) >= Math.max(SHORTEST_CLAIM / 2, Math.min(SHORTEST_CLAIM, text.length / 3));
}
