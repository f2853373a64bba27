import type { ActionEvent, MessageEvent, SessionEvent, TranscriptEvent } from '../agents/kit/reader.ts';
import { LIMITS } from '../base/limits.ts';
import { isOwnTool, judgeOrigin } from '../base/text/machine-text.ts';
import { dropMiddle } from '../base/text/shorten.ts';
import { cleanTarget, cleanText, cleanTitle, limitOutput } from '../store/history/clean.ts';
import { type ActionKind, type MessageVoice, type Phase, TITLE_RANK, type Todo } from '../store/history/history.ts';
import type { AnalysedText } from '../store/text-index/terms.ts';
import type { TranscriptSource } from './changes.ts';
import type { Preparer } from './prepare.ts';

/** What a client calls a session when it had nothing to go by. */
const PLACEHOLDER_TITLE = /^(?:new|untitled|coding) (?:session|conversation|chat)$/i;

export interface NewMessage extends MessageVoice {
  id: string;
  time: number;
  text: string;
  action: string | undefined;
  analysed?: AnalysedText;
}

export interface NewAction {
  id: string;
  time: number;
  kind: ActionKind;
  tool: string;
  subagent: string | null;
  target: string;
  output: string;
  failed: boolean | null;
  within: string | undefined;
  /** Set once the result is in. */
  analysed?: AnalysedText;
}

const RAW_CHARACTERS_PER_KEPT = 20;

export type ContentEvent = Exclude<TranscriptEvent, { type: 'session' | 'skip' }>;

/** One session's new events, redacted and tokenised, so that little is left to do under the write lock. */
export class SessionBatch {
  session: SessionEvent;
  /** Undefined for events that come from no transcript file. */
  readonly source: TranscriptSource | undefined;
  title: { text: string; rank: number } | undefined;
  todos: Todo[] | undefined;
  messages: NewMessage[] = [];
  readonly actions = new Map<string, NewAction>();
  /** For actions of an earlier batch. Their output is still raw. */
  readonly lateResults: Extract<TranscriptEvent, { type: 'result' }>[] = [];
  readonly retracted: string[] = [];
  readonly rewinds: Extract<TranscriptEvent, { type: 'rewind' }>[] = [];
  readonly answers: Extract<TranscriptEvent, { type: 'answer' }>[] = [];
  /** For each thread, what its first event here shows about the last reply of an earlier batch. */
  readonly earlierPhases = new Map<string | null, { phase: Phase; time: number }>();
  /** The session's row, once it is written. */
  rowId: number | undefined;
  readonly #preparer: Preparer;
  readonly #lastReplies = new Map<string | null, NewMessage>();

  constructor(preparer: Preparer, session: SessionEvent, source?: TranscriptSource) {
    this.source = source;
    this.#preparer = preparer;
    this.session = session;
  }

  /** Returns how many characters it kept. */
  add(event: ContentEvent): number {
    switch (event.type) {
      case 'message':
        return this.#addMessage(event);
      case 'action':
        return this.#addAction(event);
      case 'result':
        return this.#addResult(event);
      case 'turn-end':
        this.#settleReply(event, 'final');
        return 0;
      case 'answer':
        this.answers.push(event);
        return 0;
      case 'rewind':
        this.rewinds.push(event);
        return 0;
      case 'todos':
        this.todos = event.todos.map((todo) => ({ ...todo, content: cleanTarget(todo.content) }));
        return 0;
      case 'title':
        if (event.byUser) this.#offerTitle(event.title, TITLE_RANK.user);
        else if (!PLACEHOLDER_TITLE.test(event.title)) this.#offerTitle(event.title, TITLE_RANK.agent);
        return 0;
      case 'retract':
        this.messages = this.messages.filter(({ id }) => id !== event.id);
        this.actions.delete(event.id);
        this.retracted.push(event.id);
        return 0;
    }
  }

  #addMessage(event: MessageEvent): number {
    const { id, time, role, subagent = null, action } = event;
    const text = dropMiddle(cleanText(event.text), LIMITS.messageCharacters);
    if (!text) return 0;
    this.#settleReply(event, role === 'assistant' ? 'narration' : 'final');
    const message: NewMessage = {
      ...{ id, time, role, subagent, text, action },
      origin: event.origin ?? (role === 'user' ? judgeOrigin(text) : null),
      reaction: event.reaction ?? null,
      phase: event.phase ?? null,
      rewound: event.rewound ?? false,
    };
    this.#preparer.add({ text }, ({ analysed }) => Object.assign(message, { analysed }));
    this.messages.push(message);
    if (role === 'assistant') this.#lastReplies.set(subagent, message);
    return text.length;
  }

  /** A reply is narration if the agent goes on after it, and final if the turn passes to someone else. */
  #settleReply({ time, subagent = null }: { time: number; subagent?: string | null }, phase: Phase): void {
    const reply = this.#lastReplies.get(subagent);
    if (reply) reply.phase ??= phase;
    if (!this.earlierPhases.has(subagent)) this.earlierPhases.set(subagent, { phase, time });
  }

  #addAction({ id, time, kind, tool, subagent, within, target: raw }: ActionEvent): number {
    this.#settleReply({ time, subagent }, 'narration');
    if (isOwnTool(tool)) return 0;
    const target = cleanTarget(raw);
    this.actions.set(id, {
      id,
      time,
      kind,
      tool,
      subagent: subagent ?? null,
      within,
      target,
      output: '',
      failed: null,
    });
    return target.length;
  }

  #addResult(result: Extract<ContentEvent, { type: 'result' }>): number {
    const action = this.actions.get(result.id);
    if (!action) {
      this.lateResults.push(result);
      return result.output.length;
    }
    const { failed } = result;
    const limit = limitOutput(action.kind, failed);
    const output = limit > 0 ? result.output : '';
    action.failed = failed;
    this.#preparer.add({ text: action.target, result: { kind: action.kind, output, failed } }, (prepared) =>
      Object.assign(action, prepared),
    );
    // A long output waits in memory until it is cut, so it counts for more than is kept of it.
    return Math.min(output.length, limit) + output.length / RAW_CHARACTERS_PER_KEPT;
  }

  #offerTitle(title: string, rank: number): void {
    if (rank >= (this.title?.rank ?? 0)) this.title = { text: cleanTitle(title), rank };
  }
}
