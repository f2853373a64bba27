import { describeUnknownAgent } from '../../core/agents/unknown-agent.ts';
import { blameFile } from '../../core/assist/actions/blame.ts';
import { findFixes } from '../../core/assist/actions/fix.ts';
import { getVisibleSession, searchVisible, takeFitting } from '../../core/assist/caller.ts';
import { buildContext } from '../../core/assist/context/context.ts';
import { formatRecap } from '../../core/assist/recap/markdown.ts';
import { choosePeriod } from '../../core/assist/recap/period.ts';
import { answerWithRecap } from '../../core/assist/recap/question.ts';
import { buildRecap } from '../../core/assist/recap/recap.ts';
import type { JsonObject } from '../../core/base/json.ts';
import { dropMiddle, toOneLine } from '../../core/base/text/shorten.ts';
import { freshen } from '../../core/ingest/freshen.ts';
import { refreshAll } from '../../core/ingest/refresh.ts';
import { MODES } from '../../core/search/request.ts';
import type { Session } from '../../core/store/history/history.ts';
import { listSessions } from '../../core/store/history/sessions.ts';
import { readTimeline, sliceAround, type TimelineEntry } from '../../core/store/history/timeline.ts';
import { hasHistory } from '../../core/store/housekeeping/stats.ts';
import type { ProjectFields } from '../../core/store/projects/projects.ts';
import { learnNow } from '../../core/upkeep/consolidate/learn-now.ts';
import { PERIOD, toPeriod } from './memory-tools.ts';
import { toExcerpt, toHitRows } from './rows.ts';
import { z } from './sdk.library.ts';
import { ALL_PROJECTS, type Call, defineTool, field, REPLY_CHARACTERS, type Tool } from './tool.ts';

const LARGEST_CONTEXT_TOKENS = 8000;
const RELATED_MEMORIES = 3;
/** The size limits of a turn's parts. The message that was asked for gets more room than its neighbours. */
const CHARACTERS = { centre: 8000, message: 1200, target: 200, error: 400, summary: 600 };

export const HISTORY_TOOLS: Tool[] = [
  defineTool({
    name: 'search_sessions',
    description:
      'Search what was said and run in past sessions of every coding agent. Use it when the user refers to earlier work. Gives dated excerpts, a request with its reply; without a query, the latest sessions.',
    effect: 'read',
    input: {
      query: field.query.optional(),
      limit: field.limit(8),
      mode: z.enum(MODES).optional(),
      agent: z.string().optional(),
      ...PERIOD,
      project: field.scope,
    },
    async run(call, { query, limit, mode, agent: named, ...period }) {
      await call.refresh();
      const recap = query && (await answerWithRecap(call.app, { query, project: call.project }));
      const agent = named?.toLowerCase() || undefined;
      const range = toPeriod(call, period);
      const results = query?.trim()
        ? (await searchVisible(call, { query, limit, mode, agent, in: 'history', ...range })).hits.flatMap(toExcerpt)
        : listRecent(call, agent, range).slice(0, limit).map(toOverview);
      return {
        recap: recap ? dropMiddle(recap, REPLY_CHARACTERS / 2) : undefined,
        results: takeFitting(results, recap ? REPLY_CHARACTERS / 2 : REPLY_CHARACTERS),
        note: recap || results.length > 0 ? undefined : (describeUnknownAgent(call.app, agent) ?? explainNothing(call)),
      };
    },
  }),
  defineTool({
    name: 'read_session',
    description: 'Read the turns around a message that search_sessions found, or else the end of a session.',
    effect: 'read',
    input: {
      session: z.string(),
      around: z.string().optional().describe('a message id, or a time'),
      radius: field.limit(3).describe('messages on each side'),
      project: field.scope,
    },
    async run(call, { session: prefix, around, radius }) {
      await call.refresh();
      const session = getVisibleSession(call, prefix);
      return { ...toOverview(session), ...readAround(readTimeline(call.app.db, session), around || undefined, radius) };
    },
  }),
  defineTool({
    name: 'recap',
    description: 'What was done, decided and left open in a period (default: 7 days), as a stand-up or 周报.',
    effect: 'read',
    input: { ...PERIOD, project: field.scope },
    async run({ app, project }, { since, until }) {
      if (hasHistory(app)) await refreshAll(app);
      const recap = buildRecap(app, { ...choosePeriod({ since, until }, app.env.now()), project });
      return { recap: dropMiddle(formatRecap(recap, app.env.userHome), REPLY_CHARACTERS) };
    },
  }),
  defineTool({
    name: 'get_context',
    description:
      'Get where work on this project left off, with the user’s preferences and key facts. Skip it if you were given an aml-context block.',
    effect: 'read',
    input: {
      query: field.query.optional().describe('the task at hand'),
      budget: field.count.optional().describe('tokens'),
      project: z.string().optional(),
    },
    async run({ app, agent, project }, { query, budget }) {
      const { isBehind } = await freshen(app, app.env.cwd);
      await learnNow(app);
      return buildContext(app, {
        agent,
        project,
        query,
        isBehind,
        budget: budget ? Math.min(budget, LARGEST_CONTEXT_TOKENS) : undefined,
      }).text;
    },
  }),
  defineTool({
    name: 'file_history',
    description: 'Before changing a file: which past sessions touched it and why, and memories that name it.',
    effect: 'read',
    input: { file: z.string().max(4096), limit: field.limit(5), project: field.scope },
    async run(call, { file, limit }) {
      await call.refresh();
      const touches = blameFile(call.app, file, { project: call.project, limit });
      const name = file.split(/[/\\]/).at(-1)?.replaceAll('"', '');
      return { touches: toBrief(touches), memories: await findMemories(call, `"${name}"`) };
    },
  }),
  defineTool({
    name: 'error_history',
    description: 'When something fails: what was done after this error before, and whether that worked.',
    effect: 'read',
    input: { error: field.query.describe('the error text'), limit: field.limit(3), project: field.scope },
    async run(call, { error, limit }) {
      await call.refresh();
      const fixes = findFixes(call.app, error, { project: call.project, limit });
      return { fixes: toBrief(fixes), memories: await findMemories(call, error.replaceAll('"', ' ')) };
    },
  }),
];

async function findMemories(call: Call, query: string): Promise<JsonObject[]> {
  const result = await searchVisible(call, { query, in: 'memories', mode: 'keyword', limit: RELATED_MEMORIES });
  return toHitRows({ ...result, hits: result.hits.filter(({ weak }) => !weak) });
}

/** Shortens records for a reply: empty fields are dropped, and a project goes by its name alone. */
function toBrief(records: ProjectFields[]): JsonObject[] {
  const rows = records.map(({ projectId: _, projectName, ...rest }) =>
    Object.fromEntries(Object.entries({ ...rest, project: projectName }).filter(([, value]) => value !== null)),
  );
  return takeFitting(rows, REPLY_CHARACTERS * 0.8);
}

function listRecent(
  { app, project }: Call,
  agent: string | undefined,
  { since = 0, until = Number.POSITIVE_INFINITY },
): Session[] {
  return listSessions(app.db, { project, agent }).filter(
    ({ startedAt, endedAt }) => Date.parse(endedAt) >= since && Date.parse(startedAt) <= until,
  );
}

function toOverview({
  session,
  agent,
  projectName,
  branch,
  title,
  summary,
  startedAt,
  endedAt,
  messages,
  todos,
}: Session): JsonObject {
  const open = todos.filter(({ status }) => status !== 'completed').map(({ content }) => content);
  return {
    ...{ session, agent, project: projectName, branch: branch ?? undefined, title, startedAt, endedAt, messages },
    summary: summary ? toOneLine(summary, CHARACTERS.summary) : undefined,
    todo: open.length > 0 ? toOneLine(open.join('; '), CHARACTERS.summary) : undefined,
  };
}

/** Picks the turns around a message or a time. If they do not all fit, those furthest from the centre are left out. */
function readAround(timeline: TimelineEntry[], around: string | undefined, radius: number): JsonObject {
  const messages = timeline.filter((entry) => entry.type === 'message');
  const time = around !== undefined && /^\d{4}-\d\d-\d\dT/.test(around) ? Date.parse(around) : undefined;
  const byTime = (limit: number): TimelineEntry | undefined =>
    timeline.findLast((entry) => Date.parse(entry.time) <= limit) ?? timeline[0];
  const centre = around === undefined ? messages.at(-1) : time ? byTime(time) : sliceAround(timeline, around, 0)[0];
  const at = centre ? timeline.indexOf(centre) : 0;
  const anchor = timeline.slice(0, at + 1).findLast((entry) => entry.type === 'message') ?? messages[0];
  const slice = anchor ? sliceAround(timeline, anchor.message, around === undefined ? 2 * radius : radius) : timeline;
  const middle = centre ? slice.indexOf(centre) : 0;
  const turns = slice.map((entry, index) => ({ index, turn: toTurn(entry, index === middle) }));
  turns.sort((a, b) => Math.abs(a.index - middle) - Math.abs(b.index - middle));
  const kept = takeFitting(turns, REPLY_CHARACTERS).sort((a, b) => a.index - b.index);
  return { turns: kept.map(({ turn }) => turn), omitted: slice.length - kept.length || undefined };
}

function toTurn(entry: TimelineEntry, isCentre: boolean): JsonObject {
  if (entry.type === 'message') {
    const text = dropMiddle(entry.text, isCentre ? CHARACTERS.centre : CHARACTERS.message);
    return { message: entry.message, role: entry.subagent ? 'subagent' : entry.role, time: entry.time, text };
  }
  const { tool, target, output, failed } = entry;
  if (isCentre) return { tool, target, output, failed };
  return {
    tool,
    target: toOneLine(target, CHARACTERS.target),
    error: failed ? dropMiddle(output, CHARACTERS.error) : undefined,
  };
}

function explainNothing({ project }: Call): string {
  if (project === undefined) return 'Nothing found. If no history has been read yet, the user can run: aml ingest';
  return `Nothing found in ${project ? `the project ${project.name}` : 'this folder'}. To search everywhere, pass project: "${ALL_PROJECTS}".`;
}
