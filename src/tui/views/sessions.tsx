import type { ReactNode } from 'react';
import { toOneLine } from '../../core/base/text/shorten.ts';
import { toLocalDay, toLocalTime } from '../../core/base/time.ts';
import type { StoredSession } from '../../core/store/history/history.ts';
import { findSession, listSessions, shortenSessionId } from '../../core/store/history/sessions.ts';
import { readMessages } from '../../core/store/history/timeline.ts';
import type { Project } from '../../core/store/projects/projects.ts';
import { Notice, Split } from '../components/split.tsx';
import { type Binding, bind, bindMoves } from '../input/bindings.ts';
import { ListCursor } from '../input/list-cursor.ts';
import { say } from '../language.ts';
import { LiveSearch } from '../search/live-search.ts';
import type { Found } from '../search/lookup.ts';
import type { Shell } from '../shell.ts';
import { fit, hang, highlight, type Line, markMatch, span, spread, wrapText } from '../text/lines.ts';
import type { Size, View } from '../view.ts';
import { chooseAll, listProjectChoices, Picker } from './picker.tsx';
import { bindResume, ReaderView } from './reader.tsx';

const PAGE = 300;
const COLUMNS_FOR_DETAILS = 60;
const TODO_MARKS = { completed: '[x] ', in_progress: '[>] ', pending: '[ ] ' };

/** The timeline of sessions, by day. */
export class SessionsView implements View {
  readonly #shell: Shell;
  readonly #list = new ListCursor<StoredSession>(({ id }) => id);
  readonly #search: LiveSearch;
  #project: Project | undefined;
  #limit = PAGE;

  constructor(shell: Shell) {
    const { db } = shell.app;
    this.#shell = shell;
    this.#project = shell.project;
    this.#search = new LiveSearch(shell, {
      toLookup: (query) => ({ query, in: 'history', project: this.#project }),
      show: () => {
        const found = this.#search.found?.sessions.flatMap(({ session }) => findSession(db, session) ?? []);
        this.#list.replace(found ?? listSessions(db, { project: this.#project }, this.#limit));
      },
      move: (steps) => this.#move(steps),
    });
  }

  title = (): string => say('Sessions', '会话');
  query = (): string => this.#search.query;

  summary(): string {
    const count = this.#list.items.length;
    return [this.#project?.name, this.#search.label, `${count}${count === this.#limit ? '+' : ''}`]
      .filter(Boolean)
      .join(' · ');
  }

  reload(): void {
    this.#search.ask();
  }

  bindings(): Binding[] {
    const shell = this.#shell;
    const session = this.#list.current;
    const setProject = (project: Project | undefined): void => {
      this.#project = project;
      this.#search.change(this.#search.query);
    };
    const read = (one: StoredSession): void =>
      shell.open(new ReaderView(shell, one, this.#hitOf(one)?.message, this.#search.query));
    return [
      ...this.#search.bindings(),
      ...(session ? [bind('enter right l', say('read', '阅读'), () => read(session)), bindResume(shell, session)] : []),
      bind('P', say('project', '项目'), () =>
        shell.open(
          new Picker<Project | undefined>(
            shell,
            say('Project', '项目'),
            [chooseAll(), ...listProjectChoices(shell)],
            setProject,
          ),
        ),
      ),
      ...bindMoves((steps) => this.#move(steps), shell.pageSize),
    ];
  }

  draw(size: Size): ReactNode {
    const session = this.#list.current;
    if (!session)
      return (
        <Notice
          {...size}
          text={say(
            'No session here. P changes the project, and i reads new history.',
            '这里没有会话。P 更换项目，i 读取新的历史。',
          )}
        />
      );
    return (
      <Split
        {...size}
        list={({ width, height }) =>
          this.#list.draw(width, height, (one, room, above) => drawRow(one, room, above, this.#search.query))
        }
        preview={({ width }) => this.#drawPreview(session, width)}
      />
    );
  }

  #hitOf({ session }: StoredSession): Found['sessions'][number] | undefined {
    return this.#search.found?.sessions.find((hit) => hit.session === session && hit.text);
  }

  #move(steps: number): void {
    const { items, index } = this.#list;
    if (items.length === this.#limit && index + steps >= this.#limit - PAGE / 5) {
      this.#limit *= 4;
      this.reload();
    }
    this.#list.move(steps);
  }

  #drawPreview(session: StoredSession, width: number): Line[] {
    const { title, agent, projectName, branch, messages, summary, todos } = session;
    const facts = [
      shortenSessionId(this.#shell.app.db, session.session),
      agent,
      projectName,
      branch,
      say(`${messages} messages`, `${messages} 条消息`),
    ];
    const hit = this.#hitOf(session);
    const talk = hit || summary ? [] : readMessages(this.#shell.app.db, session).filter(({ subagent }) => !subagent);
    const ends = [talk.find(({ role }) => role === 'user'), talk.findLast(({ role }) => role === 'assistant')];
    const paragraphs = hit
      ? [hit.text, ...(hit.reply ? [`${say('Reply:', '回复：')} ${hit.reply}`] : [])]
      : summary
        ? [summary]
        : ends.flatMap((message) => (message ? toOneLine(message.text, 500) : []));
    return [
      ...wrapText(title ?? '', width, 'bold'),
      ...wrapText(facts.filter(Boolean).join(' · '), width, 'dim'),
      ...paragraphs.flatMap((text) => [
        [],
        ...wrapText(text, width).map((line) => highlight(line, this.#search.query)),
      ]),
      [],
      ...todos.flatMap(({ content, status }) =>
        hang(span(TODO_MARKS[status], status === 'completed' ? 'good' : 'warn'), wrapText(content, width - 4)),
      ),
    ];
  }
}

function drawRow(
  { endedAt, projectName, title, agent }: StoredSession,
  width: number,
  above: StoredSession | undefined,
  query: string,
): Line {
  const day = toLocalDay(endedAt);
  const shownDay = above && toLocalDay(above.endedAt) === day ? ' '.repeat(day.length) : day;
  const heading = markMatch(title ?? say('(untitled)', '（无标题）'), query);
  if (width < COLUMNS_FOR_DETAILS) return [span(`${shownDay.slice(5)} `, 'accent'), ...heading];
  const when = [span(shownDay, 'accent'), span(` ${toLocalTime(endedAt)}  `, 'dim')];
  return spread(
    [...when, ...fit([span(projectName ?? '', 'code')], 12), span(' '), ...heading],
    [span(agent, 'dim')],
    width,
  );
}
