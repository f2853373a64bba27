import { toLocalDay } from '../../base/time.ts';
import { searchByKeywords } from '../../search/search.ts';
import { IN_LIST } from '../../store/db/db.ts';
import { citeSession } from '../../store/history/sessions.ts';
import { listCorrectedIds } from '../../store/memories/corrected.ts';
import { weighSupport } from '../../store/memories/evidence.ts';
import { type Memory, PROFILE_CATEGORY } from '../../store/memories/memory.ts';
import { selectMemories, toMemoryClause } from '../../store/memories/read.ts';
import { findSuperprojects } from '../../store/projects/identify.ts';
import { quote, quoteMemory } from '../quote.ts';
import type { Line, Section } from './budget.ts';
import type { ResolvedRequest } from './resolved-request.ts';

const BEST_LESSONS = 10;
const RELATED_HITS = 6;
/** The size of the shortest line. The budget divided by this is the most lines that are worth reading. */
const TOKENS_PER_SHORT_LINE = 20;

const IS_PROFILE = `category = '${PROFILE_CATEGORY}'`;
const IS_LESSON = "(tier = 'procedural' OR category IN ('lesson', 'feedback', 'correction'))";
/**
 * SQL for memories that the agent does not load by itself.
 * It loads its own memory files, except those that it cannot find.
 */
const IS_NEW_TO_AGENT = `NOT (source_kind = 'file' AND coalesce(source_agent = ?, 0) AND source_file NOT ${IN_LIST})`;
const IS_UNCORRECTED = `id NOT ${IN_LIST}`;
const BY_WEIGHT = 'importance * confidence DESC, project_id IS NULL, created_at DESC, memories.id DESC';
const BY_PROVEN_USE = `importance * confidence + min(uses, 10) * 0.03 DESC, ${BY_WEIGHT}`;

export function listPinned(resolved: ResolvedRequest): Section {
  // What is pinned in a repository holds in its submodules too.
  const inherited = findSuperprojects(resolved.app, resolved.folder).flatMap((project) =>
    selectBest({ ...resolved, project }, 'pinned AND project_id IS NOT NULL', [], BY_WEIGHT),
  );
  const memories = [...selectBest(resolved, 'pinned', [], BY_WEIGHT), ...inherited];
  const lines = toLines(memories, Math.max(resolved.budget / 6, 25), () => 'it is pinned');
  return { name: 'pinned', heading: 'Pinned', share: 0.35, lines };
}

export function listProfile(resolved: ResolvedRequest): Section {
  const now = resolved.app.env.now();
  const memories = selectUnpinned(resolved, IS_PROFILE, `json_array_length(evidence) DESC, ${BY_WEIGHT}`)
    .map((memory) => ({ memory, support: weighSupport(memory, now) }))
    .sort((a, b) => b.support - a.support)
    .map(({ memory }) => memory);
  let left = resolved.app.config['memory.profile_characters'];
  const lines = toLines(memories, 90, (memory) => `a preference, ${describeWeight(memory)}`).map((line, index) => {
    left -= Math.min(line.text.length, memories[index]?.content.length ?? 0);
    return left >= 0 ? line : { ...line, why: 'past the limit of memory.profile_characters', isBarred: true };
  });
  return { name: 'profile', heading: 'The user’s preferences', share: 0.25, lines };
}

export function listFacts(resolved: ResolvedRequest): Section {
  const memories = selectUnpinned(resolved, `NOT ${IS_PROFILE} AND NOT ${IS_LESSON}`, BY_WEIGHT);
  const why = (memory: Memory): string =>
    `${memory.projectId ? 'of this project' : 'global'}, ${describeWeight(memory)}`;
  return { name: 'facts', heading: 'Facts and decisions', share: 0.1, lines: toLines(memories, 70, why) };
}

export function listLessons(resolved: ResolvedRequest): Section {
  const memories = selectUnpinned(resolved, `NOT ${IS_PROFILE} AND ${IS_LESSON}`, BY_PROVEN_USE, BEST_LESSONS);
  const lines = toLines(memories, 70, (memory) => `among the best lessons, ${describeWeight(memory)}`);
  return { name: 'lessons', heading: 'Lessons', share: 0.14, lines };
}

export function listRelated({ app, project }: ResolvedRequest, query: string | undefined): Section {
  const hits = query?.trim() ? searchByKeywords(app, { query, project, limit: RELATED_HITS }).hits : [];
  const why = 'it matches the query';
  const lines = hits.map((hit): Line => {
    if (hit.type === 'memory') return { text: quoteMemory(hit, 120), id: hit.id, why };
    const origin = `${toLocalDay(hit.time)}, ${hit.type === 'message' ? hit.role : 'tool'} in ${citeSession(app.db, hit.session)}`;
    return { text: `- (${quote(origin, 40)}) ${quote(hit.text, 80)}`, session: hit.session, why };
  });
  return { name: 'related', heading: 'Related to the task', share: 0.2, lines };
}

function selectUnpinned(resolved: ResolvedRequest, condition: string, order: string, limit?: number): Memory[] {
  const values = [
    resolved.agent ?? null,
    JSON.stringify(resolved.strandedFiles),
    JSON.stringify([...listCorrectedIds(resolved.app.db, resolved.project), ...resolved.writtenIds]),
  ];
  return selectBest(
    resolved,
    `NOT pinned AND ${condition} AND ${IS_NEW_TO_AGENT} AND ${IS_UNCORRECTED}`,
    values,
    order,
    limit,
  ).filter(({ content }) => !resolved.isInstructed(content));
}

function selectBest(
  { app, project, budget }: ResolvedRequest,
  condition: string,
  values: unknown[],
  order: string,
  limit = Math.ceil(budget / TOKENS_PER_SHORT_LINE),
): Memory[] {
  const [visible, parameters] = toMemoryClause(app, { project, withGlobal: true });
  // Sorting ids alone spares building thousands of whole memories.
  const best = `SELECT id FROM memories WHERE ${visible} AND ${condition} ORDER BY ${order} LIMIT ?`;
  return selectMemories(app.db, `memories.id IN (${best}) ORDER BY ${order}`, ...parameters, ...values, limit);
}

function toLines(memories: Memory[], tokens: number, why: (memory: Memory) => string): Line[] {
  return memories.map((memory) => ({ text: quoteMemory(memory, tokens), id: memory.id, why: why(memory) }));
}

function describeWeight({ importance, uses, source }: Memory): string {
  const origin = source.file ?? (source.session ? `session ${source.session}` : source.kind);
  return `importance ${importance}${uses > 0 ? `, used ${uses}×` : ''}, source: ${origin}`;
}
