import type { ReactNode } from 'react';
import { toLocalDay, toLocalTime } from '../../core/base/time.ts';
import type { Action, Message, StoredSession } from '../../core/store/history/history.ts';
import { shortenSessionId } from '../../core/store/history/sessions.ts';
import { readTimeline } from '../../core/store/history/timeline.ts';
import { inRun } from '../../core/store/memories/journal.ts';
import { storeMemory } from '../../core/store/memories/store.ts';
import { Pane } from '../components/lines.tsx';
import { type Binding, bind, bindMoves, bindQuietly } from '../input/bindings.ts';
import { BlockCursor } from '../input/block-cursor.ts';
import { say, sayWord } from '../language.ts';
import type { Shell } from '../shell.ts';
import { hang, highlight, type Line, span, wrapText } from '../text/lines.ts';
import { renderMarkdown } from '../text/markdown.ts';
import type { Size, View } from '../view.ts';

/** A message, or the actions between two messages, folded into one line until they are opened. */
type Block = Message | { type: 'actions'; actions: Action[]; isOpen: boolean };

export function bindResume(shell: Shell, { session }: StoredSession): Binding {
  const resume = async (): Promise<void> => (await import('../outside.ts')).resumeInAgent(shell.app, session);
  return bind('R', say('resume', '继续会话'), () => shell.host.suspend(resume));
}

/** One session, to read. */
export class ReaderView implements View {
  readonly #shell: Shell;
  readonly #session: StoredSession;
  readonly #cursor = new BlockCursor<Block>(drawBlock);
  #startAt: string | undefined;
  #query: string;

  constructor(shell: Shell, session: StoredSession, message?: string, query = '') {
    this.#shell = shell;
    this.#session = session;
    this.#startAt = message;
    this.#query = query;
  }

  title = (): string => this.#session.title ?? '';
  query = (): string => this.#query;
  summary = (): string =>
    `${shortenSessionId(this.#shell.app.db, this.#session.session)} · ${this.#cursor.index + 1}/${this.#cursor.blocks.length}`;

  reload(): void {
    const blocks: Block[] = [];
    for (const entry of readTimeline(this.#shell.app.db, this.#session)) {
      const [last, earlier] = [blocks.at(-1), this.#cursor.blocks[blocks.length]];
      if (entry.type === 'message') blocks.push(entry);
      else if (last?.type === 'actions') last.actions.push(entry);
      else blocks.push({ type: 'actions', actions: [entry], isOpen: earlier?.type === 'actions' && earlier.isOpen });
    }
    this.#cursor.replace(blocks);
    if (this.#startAt)
      this.#cursor.goTo(blocks.findIndex((block) => block.type === 'message' && block.message === this.#startAt));
    this.#startAt = undefined;
  }

  bindings(): Binding[] {
    const shell = this.#shell;
    const block = this.#cursor.current;
    const find = (query: string): void => {
      this.#query = query;
      this.#findNext(0);
    };
    const next = [
      bind('n', say('next', '下一个'), () => this.#findNext(1)),
      bindQuietly('N', say('previous', '上一个'), () => this.#findNext(-1)),
    ];
    return [
      bind('/', say('find', '查找'), () =>
        shell.ask({ label: '/', isSearch: true, onChange: find, onSubmit() {}, onCancel: () => find('') }),
      ),
      ...(this.#query ? next : []),
      bind('] 】 J', say('next prompt', '下一条提问'), () => this.#goToPrompt(1)),
      bindQuietly('[ 【 K', say('previous prompt', '上一条提问'), () => this.#goToPrompt(-1)),
      ...(block?.type === 'actions'
        ? [bind('enter space z', say('fold/unfold', '折叠/展开'), () => this.#setOpen(block, !block.isOpen))]
        : []),
      ...(block?.type === 'message' ? this.#bindMessage(block) : []),
      bindResume(shell, this.#session),
      ...bindMoves((steps) => this.#cursor.move(steps), Math.max(1, shell.pageSize >> 1)),
    ];
  }

  draw(size: Size): ReactNode {
    return (
      <Pane {...size} lines={this.#cursor.draw(size.width, size.height).map((line) => highlight(line, this.#query))} />
    );
  }

  #bindMessage({ text, message }: Message): Binding[] {
    const shell = this.#shell;
    const { agent, session, projectId } = this.#session;
    const save = (): void => {
      const request = { content: text, project: projectId, source: { kind: 'user', agent, session, message } } as const;
      const { memory } = inRun(shell.app, 'store', (run) => storeMemory(run, request));
      shell.tellChanged(say(`Stored #${memory.id}.`, `已保存 #${memory.id}。`));
    };
    const copy = async (): Promise<void> => {
      shell.tell(say('Copied.', '已复制。'));
      await (await import('../outside.ts')).copyToClipboard(shell.app.env, text);
    };
    return [bind('s', say('save as memory', '存为记忆'), save), bind('y', say('copy', '复制'), copy)];
  }

  #setOpen(block: Block, isOpen: boolean): void {
    if (block.type === 'actions') block.isOpen = isOpen;
    this.#cursor.replace(this.#cursor.blocks);
  }

  #goToPrompt(direction: 1 | -1): void {
    const { blocks, index, line } = this.#cursor;
    const prompts = blocks.flatMap((block, at) =>
      block.type === 'message' && block.role === 'user' && block.origin !== 'machine' ? at : [],
    );
    const next =
      direction > 0 ? prompts.find((at) => at > index) : prompts.findLast((at) => at < index + Number(line > 0));
    if (next === undefined) this.#shell.status = [span(say('No more prompts.', '没有更多提问。'), 'warn')];
    else this.#cursor.goTo(next);
  }

  /** Moves to the next match in a direction. With a direction of 0, the current block counts too. */
  #findNext(direction: number): void {
    const { blocks, index } = this.#cursor;
    const words = this.#query.toLowerCase().split(/\s+/).filter(Boolean);
    if (words.length === 0) return;
    for (let step = Math.abs(direction); step <= blocks.length; step++) {
      const at = (index + blocks.length + step * (direction || 1)) % blocks.length;
      const block = blocks[at] as Block;
      const text =
        block.type === 'message'
          ? block.text
          : block.actions.map(({ target, output }) => `${target} ${output}`).join('\n');
      if (!words.every((word) => text.toLowerCase().includes(word))) continue;
      this.#setOpen(block, true);
      const hasMatch = (line: Line): boolean => highlight(line, this.#query).some(({ style }) => style === 'match');
      this.#cursor.goTo(at, this.#cursor.linesOf(at).findIndex(hasMatch));
      return;
    }
    this.#shell.status = [span(say('Not in this session.', '此会话中没有。'), 'warn')];
  }
}

function drawBlock(block: Block, width: number): Line[] {
  if (block.type === 'message') {
    const speaker = span(sayWord(block.subagent ? 'subagent' : block.role), block.role === 'user' ? 'good' : 'heading');
    return [
      [speaker, span(`  ${toLocalDay(block.time)} ${toLocalTime(block.time)}`, 'dim')],
      ...renderMarkdown(block.text, width),
      [],
    ];
  }
  const { actions, isOpen } = block;
  const failures = actions.filter(({ failed }) => failed).length;
  const heading = [
    span(
      `${isOpen ? '▾' : '▸'} ${say(actions.length === 1 ? '1 action' : `${actions.length} actions`, `${actions.length} 个操作`)}`,
      'code',
    ),
    span(failures > 0 ? say(`, ${failures} failed`, `，${failures} 个失败`) : '', 'bad'),
    span(`  ${[...new Set(actions.map(({ tool }) => tool))].join(', ')}`, 'dim'),
  ];
  return [heading, ...(isOpen ? actions.flatMap((action) => drawAction(action, width)) : []), []];
}

function drawAction({ tool, target, output, failed }: Action, width: number): Line[] {
  return [
    ...hang(span(failed ? '  ✗ ' : '  · ', failed ? 'bad' : 'dim'), wrapText(`${tool} ${target}`, width - 4)),
    ...(output ? hang(span('    '), wrapText(output, width - 4, 'dim')) : []),
  ];
}
