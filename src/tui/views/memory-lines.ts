import { toOneLine } from '../../core/base/text/shorten.ts';
import { toLocalDay } from '../../core/base/time.ts';
import type { App } from '../../core/store/app.ts';
import { shortenSessionId } from '../../core/store/history/sessions.ts';
import { readChanges } from '../../core/store/memories/log.ts';
import type { Memory, Source } from '../../core/store/memories/memory.ts';
import { say, sayAge, sayWord } from '../language.ts';
import { fit, hang, type Line, markMatch, span, spread, widthOf, wrap, wrapText } from '../text/lines.ts';
import { renderMarkdown } from '../text/markdown.ts';
import { drawEvidence } from './evidence.ts';

const COLUMNS_FOR_DETAILS = 64;

export function drawMemoryRow(app: App, memory: Memory, width: number, query = ''): Line {
  const isActive = memory.state === 'active';
  const text = markMatch(toOneLine(memory.content.slice(0, 1000), 400), query, isActive ? 'plain' : 'dim');
  const place = isActive ? (memory.projectName ?? sayWord('global')) : sayWord(memory.state);
  const details = [
    ...(width >= COLUMNS_FOR_DETAILS ? [...fit([span(place, 'dim')], 10), span(' ')] : []),
    ...fit([span(sayAge(memory.createdAt, app.env.now()), 'dim')], 4),
  ];
  return spread(
    [span(`#${memory.id}`.padEnd(4), 'dim'), span(memory.pinned ? ' * ' : '   ', 'warn'), ...text],
    details,
    width,
  );
}

export function drawMemoryHeading(memory: Memory): Line {
  const { id, category, projectName, pinned, state, tags } = memory;
  const details = [projectName ?? sayWord('global'), pinned && sayWord('pinned'), state !== 'active' && sayWord(state)];
  return [
    span(`#${id} `, 'bold'),
    span(category, 'accent'),
    span(
      details
        .filter(Boolean)
        .map((detail) => ` · ${detail}`)
        .join(''),
      'dim',
    ),
    span(tags.map((tag) => ` #${tag}`).join(''), 'code'),
  ];
}

/**
 * Draws a memory's text, then its evidence, source, use and changes.
 * The text is cut so that those still show within `height`.
 */
export function drawMemory(app: App, memory: Memory, width: number, height = Number.POSITIVE_INFINITY): Line[] {
  const text = renderMarkdown(memory.content.slice(0, width * height), width);
  const facts = [...drawEvidence(app, memory), ...drawFacts(app, memory, width)];
  const room = Math.max(height - facts.length - 2, Math.ceil(height / 2));
  const shown =
    text.length > room ? [...text.slice(0, room - 1), [span(say('… v shows all', '… 按 v 查看全文'), 'dim')]] : text;
  return [...wrap(drawMemoryHeading(memory), width), ...shown, [], ...facts];
}

function drawFacts(app: App, memory: Memory, width: number): Line[] {
  const { uses, lastUsedAt, tier, importance, expiresAt, supersededBy } = memory;
  const fact = (name: string, text: string): Line[] =>
    hang(span(name + ' '.repeat(8 - widthOf([span(name)])), 'dim'), wrapText(text, width - 8));
  const use = [
    say(`${uses}×`, `${uses} 次`) + (lastUsedAt ? ` (${toLocalDay(lastUsedAt)})` : ''),
    sayWord(tier),
    say(`importance ${importance}`, `重要度 ${importance}`),
    expiresAt && say(`expires ${toLocalDay(expiresAt)}`, `${toLocalDay(expiresAt)} 过期`),
    supersededBy && say(`superseded by #${supersededBy}`, `被 #${supersededBy} 取代`),
  ];
  const changes = readChanges(app.db, memory)
    .toReversed()
    .map(({ time, action, reason, before, after }) => {
      const was =
        before &&
        after &&
        before.content !== after.content &&
        `${say('was', '原为')} "${toOneLine(before.content, 80)}"`;
      return [toLocalDay(time), sayWord(action), was || reason].filter(Boolean).join(' ');
    });
  return [
    ...fact(say('source', '来源'), describeSource(app, memory.source)),
    ...fact(say('use', '使用'), use.filter(Boolean).join(' · ')),
    ...fact(say('changes', '变更'), changes.join('\n')),
  ];
}

function describeSource({ db }: App, { kind, agent, file, line, session }: Source): string {
  const kinds = {
    user: say('stored by you', '由你保存'),
    agent: say('stored by an agent', '由代理保存'),
    file: say('file', '文件'),
    derived: say('learnt', '自动学到'),
    import: say('imported', '导入'),
  };
  const where = session && say('session ', '会话 ') + shortenSessionId(db, session);
  return [kinds[kind], agent, file && `${file.split(/[/\\]/).slice(-2).join('/')}${line ? `:${line}` : ''}`, where]
    .filter(Boolean)
    .join(' · ');
}
