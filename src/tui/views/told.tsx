import type { ReactNode } from 'react';
import { CLOSE_MATCH, matchFuzzily } from '../../core/base/text/fuzzy.ts';
import { toOneLine } from '../../core/base/text/shorten.ts';
import { toLocalDay, toLocalTime } from '../../core/base/time.ts';
import type { Db } from '../../core/store/db/db.ts';
import { findSession, shortenSessionId } from '../../core/store/history/sessions.ts';
import type { Memory } from '../../core/store/memories/memory.ts';
import { findMemory } from '../../core/store/memories/read.ts';
import type { Project } from '../../core/store/projects/projects.ts';
import { isStatement, loadSilenced, setSilenced } from '../../core/store/told/silence.ts';
import { findMemoryIds, isToolJson, listMemoryLines, listTold, type Told } from '../../core/store/told/told.ts';
import { Pane } from '../components/lines.tsx';
import { Notice } from '../components/split.tsx';
import { type Binding, bind, bindMoves } from '../input/bindings.ts';
import { BlockCursor, leaveUnmarked } from '../input/block-cursor.ts';
import { say, sayWord } from '../language.ts';
import { Narrowing } from '../search/narrowing.ts';
import type { Shell } from '../shell.ts';
import { highlight, type Line, span, wrapText } from '../text/lines.ts';
import type { Size, View } from '../view.ts';
import { openDetail } from './detail.tsx';
import { bindMemoryActions } from './memory-actions.ts';
import { chooseAll, listProjectChoices, Picker } from './picker.tsx';
import { ReaderView } from './reader.tsx';

const RECORDS_SHOWN = 200;

/** One line that an agent was told. */
interface Block {
  told: Told;
  text: string;
  /** Whether it is the first shown of its record, and so carries the record's heading. */
  isFirst?: boolean;
}

/** What agents were told, line by line and the latest first. */
export class ToldView implements View {
  readonly #shell: Shell;
  readonly #cursor = new BlockCursor<Block>((block, width) => this.#drawBlock(block, width));
  readonly #narrowing: Narrowing;
  #project: Project | undefined;
  #isSilenced: (line: string) => boolean = () => false;

  constructor(shell: Shell) {
    this.#shell = shell;
    this.#project = shell.project;
    this.#narrowing = new Narrowing(shell, { reload: () => this.reload(), move: (steps) => this.#cursor.move(steps) });
  }

  title = (): string => say('Told', '已告知');
  summary = (): string => this.#project?.name ?? '';
  query = (): string => this.#narrowing.query;

  reload(): void {
    const { db } = this.#shell.app;
    const { query } = this.#narrowing;
    const { current } = this.#cursor;
    const isWanted = (text: string): boolean =>
      text.toLowerCase().includes(query.trim().toLowerCase()) || (matchFuzzily(text, query)?.score ?? 0) >= CLOSE_MATCH;
    const blocks = listTold(db, { project: this.#project, limit: RECORDS_SHOWN }).flatMap((told) =>
      listLines(told)
        .filter(isWanted)
        .map((text, index) => ({ told, text, isFirst: index === 0 })),
    );
    this.#isSilenced = loadSilenced(db);
    this.#cursor.replace(blocks);
    // A new record must not slip another line under the next key.
    const followed = blocks.findIndex(({ told, text }) => told.time === current?.told.time && text === current.text);
    if (followed >= 0) this.#cursor.goTo(followed, this.#cursor.line);
  }

  bindings(): Binding[] {
    const shell = this.#shell;
    const block = this.#cursor.current;
    const setProject = (project: Project | undefined): void => {
      this.#project = project;
      this.reload();
    };
    const pick = (): void => {
      const choices = [chooseAll(), ...listProjectChoices(shell)];
      shell.open(new Picker<Project | undefined>(shell, say('Project', '项目'), choices, setProject));
    };
    return [
      ...(block ? this.#bindLine(block) : []),
      ...this.#narrowing.bindings(),
      bind('P', say('project', '项目'), pick),
      ...bindMoves((steps) => this.#cursor.move(steps), shell.pageSize),
    ];
  }

  draw(size: Size): ReactNode {
    if (this.#cursor.current) return <Pane {...size} lines={this.#cursor.draw(size.width, size.height)} />;
    const text = this.#narrowing.query
      ? say('No line matches. Esc clears the search.', '没有匹配的行。Esc 清除搜索。')
      : say(
          'No agent has been told anything here yet. To set one up: aml install claude',
          '这里还没有告知过任何代理。接入代理：aml install claude',
        );
    return <Notice {...size} text={text} />;
  }

  #findMemory(text: string): Memory | undefined {
    return findMemory(this.#shell.app.db, findMemoryIds(text)[0] ?? 0);
  }

  #bindLine({ told, text }: Block): Binding[] {
    const shell = this.#shell;
    const memory = this.#findMemory(text);
    if (memory) return bindMemoryActions(shell, [memory.id], { openDetail });
    const isSilenced = this.#isSilenced(text);
    const toggle = (): void => {
      setSilenced(shell.app.db, text, !isSilenced);
      this.reload();
      shell.tell(
        isSilenced
          ? say('Agents may be told this line again.', '这一行可以再次告知代理。')
          : say('Agents will not be told this line again. Press d to allow it.', '不再把这一行告知代理。按 d 恢复。'),
      );
    };
    const session = told.session === null ? undefined : findSession(shell.app.db, told.session);
    return [
      ...(isToolJson(told.text) ? [] : [bind('d', isSilenced ? say('allow', '恢复') : say('silence', '屏蔽'), toggle)]),
      // Silencing is not in the journal, where the usual undo would find an unrelated run.
      ...(isSilenced ? [bind('u', say('undo', '撤销'), toggle)] : []),
      ...(session
        ? [bind('enter right', say('read session', '阅读会话'), () => shell.open(new ReaderView(shell, session)))]
        : []),
    ];
  }

  #drawBlock({ told, text, isFirst }: Block, width: number): Line[] {
    const memory = this.#findMemory(text);
    const isOff = memory ? memory.state !== 'active' : this.#isSilenced(text);
    const isChanged = memory && memory.updatedAt > told.time && !text.endsWith(memory.content);
    const note = isOff
      ? `(${memory ? sayWord(memory.state) : say('silenced', '已屏蔽')})`
      : isChanged && say('now: ', '现为：') + toOneLine(memory.content, 300);
    return [
      ...(isFirst ? leaveUnmarked([[], drawHeading(this.#shell.app.db, told)]) : []),
      ...wrapText(text, width, isOff ? 'dim' : 'plain').map((line) => highlight(line, this.#narrowing.query)),
      ...(note ? wrapText(`  ${note}`, width, 'warn') : []),
    ];
  }
}

/** A record's items. The sentences that frame every context are left out, and a tool's JSON gives its memories. */
function listLines({ event, text }: Told): string[] {
  if (isToolJson(text)) {
    const lines = listMemoryLines(text);
    return lines.length > 0 ? lines : [toOneLine(text, 300)];
  }
  const lines = text.split('\n');
  const body =
    event === 'start' && text.includes('\n## ') ? text.split('\n\n').filter((part) => part.startsWith('## ')) : lines;
  return body.flatMap((part) => part.split('\n')).filter(isStatement);
}

function drawHeading(db: Db, { time, agent, session, projectName, event }: Told): Line {
  const occasions: Record<string, string> = {
    start: say('at the start', '启动时'),
    prompt: say('on a prompt', '收到提问时'),
    edit: say('before an edit', '修改文件前'),
    failure: say('after a failure', '命令失败后'),
  };
  return [
    span(`${toLocalDay(time)} ${toLocalTime(time)} ${occasions[event] ?? event.replace('mcp:', 'MCP ')}`, 'heading'),
    span(`  ${[agent, session && shortenSessionId(db, session), projectName].filter(Boolean).join(' · ')}`, 'dim'),
  ];
}
