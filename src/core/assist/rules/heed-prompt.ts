import { estimateTokens } from '../../base/text/token-budget.ts';
import type { App } from '../../store/app.ts';
import { toMemoryKey } from '../../store/history/live-sessions.ts';
import type { Memory } from '../../store/memories/memory.ts';
import type { Project } from '../../store/projects/projects.ts';
import { quoteMemory, wrapInTag } from '../quote.ts';
import { PROMPT_TOKENS } from '../recall/recall.ts';
import { looksLasting, readTypedRemarks, toRequestKey, writeRequest } from './ask-agent.ts';
import { findRulesForPrompt } from './on-prompt.ts';

export interface PromptToHeed {
  prompt: string;
  project: Project | null;
  /** The keys of what the session has been given. */
  told: string[];
  mayAsk: boolean;
  /** The agent has not been asked for so long that it is, whatever the prompt. */
  isOverdue: boolean;
}

export interface Heeded {
  lines: string[];
  keys: string[];
  memoryIds: number[];
  hasAsked: boolean;
}

const HEADING = 'The user’s preferences that may bear on this prompt:';

/** What a prompt calls for by way of rules: those that bear on it, and a request to store one that it seems to state. */
export function heedPrompt(app: App, { prompt, project, told, mayAsk, isOverdue }: PromptToHeed): Heeded {
  const remarks = readTypedRemarks(prompt, app.segmenter);
  const isTold = (id: number): boolean => !app.config['hooks.recall'] || told.includes(toMemoryKey(id));
  const { due, isKnown } = findRulesForPrompt(app, remarks, project, isTold);
  const hasAsked = mayAsk && (isOverdue || remarks.some((remark) => looksLasting(remark) && !isKnown(remark)));
  const request = hasAsked ? [writeRequest(app)] : [];
  const write = (rules: Memory[]): string[] =>
    rules.length > 0 ? [HEADING, ...rules.map((rule) => quoteMemory(rule, 90)), ...request] : request;
  // A rule that does not fit stays untold, and comes with the next prompt on its ground.
  const given = due.filter((_, at) => estimateTokens(wrapInTag(write(due.slice(0, at + 1)))) <= PROMPT_TOKENS);
  return {
    lines: write(given),
    keys: [...given.map(({ id }) => toMemoryKey(id)), ...(hasAsked ? [toRequestKey(app.env.now(), prompt)] : [])],
    memoryIds: given.map(({ id }) => id),
    hasAsked,
  };
}
