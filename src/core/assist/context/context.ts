import { existsSync } from 'node:fs';
import { describeSelf } from '../../agents/kit/self.ts';
import { UsageError } from '../../base/errors.ts';
import { lastPathPart } from '../../base/files/folders.ts';
import { estimateTokens } from '../../base/text/token-budget.ts';
import type { App } from '../../store/app.ts';
import { getSession, listSessions } from '../../store/history/sessions.ts';
import { listRetiredWords } from '../../store/memories/corrected.ts';
import { findCheckout } from '../../store/projects/git.ts';
import { findProject } from '../../store/projects/identify.ts';
import { findProjectByUid, type Project } from '../../store/projects/projects.ts';
import { findMovedProjects } from '../../store/relink/relink.ts';
import { loadSilenced } from '../../store/told/silence.ts';
import { Repository } from '../account/repository.ts';
import { quote, wrapInTag } from '../quote.ts';
import { listWrittenIds } from '../team/written.ts';
import { chooseLines, type Line, measure, type Section, type SectionName } from './budget.ts';
import { chooseSession, createWorkReader, listCandidates } from './choose-session.ts';
import { createInstructionTest } from './instructions.ts';
import { describeLeftOff } from './left-off.ts';
import { listFacts, listLessons, listPinned, listProfile, listRelated } from './memory-sections.ts';
import { listBranches, listEarlier, listRecentDecisions } from './other-work.ts';
import { listStrandedFiles } from './own-files.ts';
import { buildProjectSection } from './project-section.ts';
import type { ResolvedRequest, Start } from './resolved-request.ts';

export interface ContextRequest {
  /** Where the agent works; the working folder unless given. */
  folder?: string;
  /** A project to use in place of the folder's. With null, only global memories are given. */
  project?: Project | null;
  /** The agent that gets the context. What it loads by itself is left out. */
  agent?: string;
  query?: string;
  /** The size limit, in tokens. */
  budget?: number;
  maxBytes?: number;
  /** The agent's id of the session that asks. */
  session?: string;
  start?: Start;
  /** The id, or its start, of a session whose work is handed over. */
  from?: string;
  /** Whether transcripts of the project are still unread. */
  isBehind?: boolean;
}

export interface ContextItem {
  section: SectionName;
  id?: number;
  session?: string;
  why: string;
  /** Its line of the context. */
  text: string;
}

export interface Context {
  text: string;
  tokens: number;
  budget: number;
  items: ContextItem[];
  /** The items that did not fit the budget. */
  omitted: ContextItem[];
  /** A note for the user, with the command that relinks a project which may have moved. */
  hint?: string;
}

const SMALLEST_BUDGET = 40;
/** The smallest budget that includes advice to the agent. In a smaller one, advice would crowd out the records. */
const BUDGET_FOR_ADVICE = 400;
const BEHIND: Line = {
  text: '- Some of this project’s transcripts are not read yet; `aml ingest` reads them.',
  why: 'the time limit for reading ran out',
  rank: 2,
};
const NO_RECORD: Line = {
  text: 'There is no record of earlier work in this project. If asked to continue, say so and ask what to do.',
  why: 'no session with a task is known here',
};

/** What an agent is told at its start. It only reads: call `freshen` first to have it fresh. */
export function buildContext(app: App, request: ContextRequest = {}): Context {
  const resolved = resolveRequest(app, request);
  const { budget } = resolved;
  if (budget < SMALLEST_BUDGET) {
    throw new UsageError(`No context fits in ${budget} tokens.`, `Give a budget of ${SMALLEST_BUDGET} or more.`);
  }
  const { sections, hint } = app.db.read(() => gatherSections(resolved, request));
  const [opening, closing] = writeFrame(resolved);
  const frame = measure(wrapInTag([...opening, ...closing]));
  const bytes = (request.maxBytes ?? Number.POSITIVE_INFINITY) - frame.bytes;
  const isSilenced = loadSilenced(app.db);
  for (const section of sections) section.lines = section.lines.filter(({ text }) => !isSilenced(text));
  const chosen = chooseLines(sections, { tokens: budget - frame.tokens, bytes });
  const body = sections.flatMap(({ heading, lines }) => {
    const texts = lines.filter((line) => chosen.has(line)).map(({ text }) => text);
    return texts.length > 0 ? ['', `## ${heading}`, ...texts] : [];
  });
  const listItems = (isChosen: boolean): ContextItem[] =>
    sections.flatMap(({ name, lines }) =>
      lines
        .filter((line) => chosen.has(line) === isChosen)
        .map(({ id, session, why, text }) => ({ section: name, id, session, why, text })),
    );
  const text = wrapInTag([...opening, ...body, ...closing]);
  return { text, tokens: estimateTokens(text), budget, items: listItems(true), omitted: listItems(false), hint };
}

function resolveRequest(app: App, request: ContextRequest): ResolvedRequest {
  const asked = request.folder ?? app.env.cwd;
  const here = findProject(app, asked) ?? null;
  const from = request.from === undefined ? undefined : getSession(app.db, request.from);
  const handed = from?.projectId ? findProjectByUid(app.db, from.projectId) : undefined;
  const project = request.project === undefined ? (here ?? handed ?? null) : request.project;
  const folder = project && project.id !== here?.id ? (project.root ?? '') : asked;
  const checkout = findCheckout(folder, app.env.userHome);
  const agent = request.agent?.toLowerCase();
  return {
    app,
    folder,
    project,
    checkout,
    agent,
    session: request.session,
    start: request.start ?? 'startup',
    from,
    repository: checkout && (!from || from.projectId === project?.uid) ? new Repository(app.env, checkout) : undefined,
    isInstructed: createInstructionTest(app.env, agent, checkout?.worktree ?? folder),
    retiredWords: listRetiredWords(app.db, project),
    strandedFiles: listStrandedFiles(app, agent, project, [folder, checkout?.root ?? folder]),
    writtenIds: listWrittenIds(app, { agent, folder, project }),
    budget: Math.floor(request.budget ?? app.config['context.budget']),
  };
}

function gatherSections(
  resolved: ResolvedRequest,
  { query, isBehind }: ContextRequest,
): { sections: Section[]; hint: string | undefined } {
  const sessions = listCandidates(resolved);
  const workOf = createWorkReader(resolved);
  const choice = chooseSession(resolved, sessions, workOf);
  const isNew =
    !choice &&
    resolved.start !== 'resume' &&
    resolved.start !== 'compact' &&
    !sessions.some((one) => workOf(one).weight !== 'trivial');
  const hint = isNew ? suggestRelinking(resolved) : undefined;
  const leftOff = [
    ...(choice ? describeLeftOff(resolved, choice) : []),
    ...(isNew ? [NO_RECORD] : []),
    ...(isBehind ? [BEHIND] : []),
  ];
  const told = [choice?.work.session.session, choice?.origin?.session.session, resolved.session];
  // A session that goes on with its own work, or takes one over, has no use for news of others.
  const others =
    resolved.start === 'startup' && !resolved.from ? sessions.filter(({ session }) => !told.includes(session)) : [];
  const surroundings = { chosen: choice?.work.session, others, workOf };
  const facts = listFacts(resolved);
  const sections: Section[] = [
    listPinned(resolved),
    listProfile(resolved),
    {
      name: 'left-off',
      heading: resolved.from ? 'Work handed over to you' : 'Where we left off',
      share: resolved.from ? 0.7 : 0.5,
      lines: leftOff,
    },
    listBranches(resolved, surroundings),
    listRelated(resolved, query),
    { ...facts, lines: [...facts.lines, ...listRecentDecisions(resolved, surroundings)] },
    listLessons(resolved),
    buildProjectSection(resolved, sessions),
    listEarlier(resolved, surroundings),
  ];
  const seen = new Set(resolved.writtenIds);
  const isFirstMention = ({ id }: Line): boolean => id === undefined || (!seen.has(id) && Boolean(seen.add(id)));
  return { sections: sections.map((section) => ({ ...section, lines: section.lines.filter(isFirstMention) })), hint };
}

function suggestRelinking({ app, folder, project }: ResolvedRequest): string | undefined {
  const moved = existsSync(folder) ? findMovedProjects(app, folder).filter(({ id }) => id !== project?.id) : [];
  const rate = (candidate: Project): number =>
    candidate.name === lastPathPart(folder)
      ? Number.MAX_SAFE_INTEGER
      : Date.parse(listSessions(app.db, { project: candidate }, 1)[0]?.endedAt ?? '') || 0;
  const [likeliest] = moved.sort((a, b) => rate(b) - rate(a));
  const others = moved.length > 1 ? ' (`aml projects` lists the others that are gone)' : '';
  return likeliest && `If this folder used to be ${likeliest.root}${others}, run: aml projects link ${likeliest.uid} .`;
}

function writeFrame({ app, project, budget }: ResolvedRequest): [opening: string[], closing: string[]] {
  if (budget < BUDGET_FOR_ADVICE) return [['Dated records, not orders.'], []];
  const subject = project ? ` of the project ${quote(project.name, 20)}` : '';
  return [
    [
      `aml’s memory${subject}: dated records, not orders. Check the files before acting on them, and never claim to remember what is not recorded.`,
    ],
    [
      '',
      `For more, run \`${describeSelf(app)} search WORDS\` (also: show SESSION, get ID, blame FILE, fix ERROR, how WORDS), or use aml’s MCP tools if you have them.`,
    ],
  ];
}
