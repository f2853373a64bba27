import { type Command, Option } from 'commander';
import { answerWithRecap } from '../../core/assist/recap/question.ts';
import { describeError, UsageError } from '../../core/base/errors.ts';
import { asText, type JsonObject, parseObject } from '../../core/base/json.ts';
import { redact } from '../../core/base/text/redact.ts';
import { parseMoment } from '../../core/base/time.ts';
import { type Notice, shouldShowNotice } from '../../core/search/readiness.ts';
import { MODES, type SearchRequest } from '../../core/search/request.ts';
import { DEFAULT_LIMIT, search } from '../../core/search/search.ts';
import type { App } from '../../core/store/app.ts';
import { hasHistory, isStoreEmpty } from '../../core/store/housekeeping/stats.ts';
import { findProject } from '../../core/store/projects/identify.ts';
import { resolveProjectScope } from '../../core/store/projects/resolve.ts';
import { say } from '../../tui/language.ts';
import { checkAgentOption } from '../agent-option.ts';
import type { Cli } from '../cli.ts';
import { plain } from '../format.ts';
import { formatHits } from '../format-hits.ts';
import { readStdin } from '../input.ts';
import { describe, type JsonOption, toCount, toTags } from '../options.ts';
import { printData, printLine, printNote } from '../output.ts';

type Written = 'project' | 'since' | 'until' | 'asOf';

interface Options extends JsonOption, Omit<SearchRequest, 'query' | Written>, Partial<Record<Written, string>> {
  batch?: boolean;
  summarize?: boolean;
}

export default function define(command: Command, cli: Cli): void {
  describe(command, say('Search memories and history, in Chinese or English.', '用中文或英文搜索记忆和历史。'), [
    'aml search 数据库迁移是什么时候',
    `aml search '"connection reset"' --project . --since 7d`,
  ])
    .argument('[query...]', 'words or a question; a phrase in double quotes must occur as it is')
    .addOption(new Option('-m, --mode <mode>', 'how to rank (default: hybrid once a model is ready)').choices(MODES))
    .option('-l, --limit <n>', 'at most this many hits', toCount, DEFAULT_LIMIT)
    .addOption(new Option('--in <part>', 'where to look').choices(['memories', 'history', 'all']).default('all'))
    .option('-c, --category <name>', 'only memories of this category')
    .option('-t, --tags <a,b>', 'only memories with all of these tags', toTags)
    .option('--project <folder>', 'only this project, by folder or name, and global memories')
    .option('--agent <name>', 'only what came from this agent')
    .option('--since <time>', 'from this time on: 2026-03-17, today, 7d')
    .option('--until <time>', 'up to this time')
    .option('--by-session', 'the best hit of each session')
    .option('--as-of <time>', '"now" for relative dates and recency')
    .option('--explain', 'show each signal’s part in a hit’s score')
    .addOption(new Option('--summarize', 'also answer from the hits, with the configured LLM').conflicts('batch'))
    .option(
      '--batch',
      'read JSON Lines of {id?, query, project?, asOf?} and reply a line each; or take each argument as a query',
    )
    .action(async (words: string[], options: Options) => {
      if (!options.batch && words.length === 0) {
        throw new UsageError(
          say('Give the words to look for, or --batch.', '请给出要找的词，或使用 --batch。'),
          say('See: aml search --help', '参见：aml search --help'),
        );
      }
      const app = await cli.openFresh();
      checkAgentOption(app, options.agent);
      if (options.batch) return searchEach(app, await readRequests(words), options);
      app.db.shrinkCache();
      const request = toRequest(app, words.join(' '), options);
      const recap = options.in === 'memories' ? undefined : await answerWithRecap(app, request);
      if (recap && !options.json) return printLine(recap);
      const result = await search(app, request);
      const answer = options.summarize
        ? await (await import('../../core/search/summarise-hits.ts')).summariseHits(app, result.query, result.hits)
        : undefined;
      const lead = answer?.summary ? `${plain(answer.summary)}\n\n` : '';
      printData(
        options,
        { ...result, noticeKind: undefined, summary: answer?.summary, recap },
        () => lead + formatHits(app, result),
      );
      if (answer?.warning) printNote(answer.warning);
      for (const [typed, found] of Object.entries(result.corrections ?? {})) {
        printNote(
          say(`Nothing has "${typed}", so "${found}" was searched for.`, `没有“${typed}”，已改为搜索“${found}”。`),
        );
      }
      if (result.hits.length === 0) printNote(explainNothing(app, result.query, options));
      else if (result.hits.every((hit) => hit.weak))
        printNote(say('Nothing matches well; these are only the nearest.', '没有很匹配的结果，以上只是最接近的。'));
      await tellNotice(app, result);
    });
}

function toRequest(app: App, query: string, { project, since, until, asOf, ...options }: Options): SearchRequest {
  const now = asOf === undefined ? app.env.now() : parseMoment(asOf, app.env.now(), 'end');
  return {
    ...options,
    query,
    project: project === undefined ? undefined : resolveProjectScope(app, project),
    currentProject: project === undefined ? findProject(app) : undefined,
    since: since === undefined ? undefined : parseMoment(since, now),
    until: until === undefined ? undefined : parseMoment(until, now, 'end'),
    asOf: now,
  };
}

/** Each argument as a query of its own, or else the lines of stdin; undefined for a line that is no JSON object. */
async function readRequests(words: string[]): Promise<(JsonObject | undefined)[]> {
  if (words.length > 0) return words.map((query, index) => ({ id: index + 1, query }));
  const lines = (await readStdin('Pipe JSON Lines in.')).split('\n');
  return lines.filter((line) => line.trim()).map(parseObject);
}

async function searchEach(app: App, records: (JsonObject | undefined)[], options: Options): Promise<void> {
  let noticed: Partial<Notice> = {};
  for (const record of records) {
    const startedAt = performance.now();
    const id = record?.id ?? null;
    try {
      if (typeof record?.query !== 'string') throw new UsageError('Expected a JSON object with a string "query".');
      const own = { project: asText(record.project) ?? options.project, asOf: asText(record.asOf) ?? options.asOf };
      const { mode, hits, ...result } = await search(app, toRequest(app, record.query, { ...options, ...own }));
      if (!noticed.notice) noticed = result;
      printLine(JSON.stringify({ id, mode, ms: Number((performance.now() - startedAt).toFixed(2)), hits }));
    } catch (error) {
      printLine(JSON.stringify({ id, error: redact(describeError(error)) }));
    }
  }
  await tellNotice(app, noticed);
}

async function tellNotice(app: App, result: Partial<Notice>): Promise<void> {
  if (result.notice && (await shouldShowNotice(app, result))) printNote(result.notice);
}

function explainNothing(app: App, query: string, options: Options): string {
  const filters = (['category', 'tags', 'project', 'agent', 'since', 'until'] as const).filter((name) => options[name]);
  const nothing = say(`Nothing matches "${redact(query)}"`, `没有找到“${redact(query)}”`);
  if (isStoreEmpty(app)) return say(`${nothing}.`, `${nothing}。`);
  if (filters.length > 0)
    return say(
      `${nothing} with ${filters.map((name) => `--${name}`).join(' and ')}. Try without.`,
      `${nothing}。去掉 ${filters.map((name) => `--${name}`).join('、')} 再试试。`,
    );
  if (!hasHistory(app) && options.in !== 'memories')
    return say(
      `${nothing} in the memories, and the store has no history. To read your agents’: aml ingest`,
      `${nothing}，而且还没有读取历史。读取：aml ingest`,
    );
  return say(
    `${nothing}. Try other words${query.includes('"') ? ', or leave out the quotes' : ''}.`,
    `${nothing}。换些词${query.includes('"') ? '，或去掉引号' : ''}再试试。`,
  );
}
