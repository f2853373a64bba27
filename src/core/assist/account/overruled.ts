// What was later taken back must never be quoted as a result or a decision.
import { RIVAL_NAMES } from '../../base/text/claims/rivals.ts';

/** Only outright words count. A plain "no" mostly mends a detail, and leaves the rest standing. */
const REJECTION =
  /\b(?:that|this)(?:['’]s| is) (?:all |just )?wrong\b|\b(?:undo|revert|roll back) (?:it|that|this)\b|^(?:不[对對]|[错錯]了)|(?:撤[销銷]|回[退滚滾]|改回去?)(?:[吧掉。！，]|$)/i;
const RETRACTION =
  /\bI was (?:wrong|mistaken)\b|我(?:之前|[刚剛]才)?的?(?:判[断斷]|分析|理解|[说說搞])?(?:[错錯]了|有[误誤])/;
const CHANGE =
  /\b(?:mov|switch|replac|remov|migrat|drop)(?:e|ed|ing|ped)?\b|改[用成为為]|[换換][成用]|[迁遷]移|[去移][掉除]/;
const OPENING_CHARACTERS = 200;

export function isRejection(prompt: string): boolean {
  return REJECTION.test(prompt.slice(0, OPENING_CHARACTERS));
}

/** Whether a turn, given by its prompt and its reply, takes back the one before it. */
export function overrules(prompt: string, reply: string): boolean {
  return isRejection(prompt) || RETRACTION.test(reply.slice(0, OPENING_CHARACTERS));
}

export function isOverruledBy(next: { prompts: { text: string }[]; reply: string } | undefined): boolean {
  return next !== undefined && overrules(next.prompts[0]?.text ?? '', next.reply);
}

/** Whether later words move to or from a tool or a name in code that a decision was about. */
export function isRevisited(decision: string, later: string): boolean {
  const listNames = (text: string): string[] =>
    (text.match(/`[^`]+`|[a-z][\w-]+/g) ?? []).filter((word) => word.startsWith('`') || RIVAL_NAMES.has(word));
  const names = listNames(decision.toLowerCase());
  const sentences = names.length > 0 ? later.toLowerCase().split(/[.。;；]\s|[。；\n]/) : [];
  return sentences.some(
    (sentence) => CHANGE.test(sentence) && listNames(sentence).some((name) => names.includes(name)),
  );
}
