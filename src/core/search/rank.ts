import type { App } from '../app.ts';
import { gatherByGraph } from '../graph/signal.ts';
import { tokenize } from '../text/tokenize.ts';
import { type Candidate, Candidates } from './candidates.ts';
import { asksAssistant, measureCircumstances, type Occasion } from './circumstances.ts';
import { findDates } from './dates/find-dates.ts';
import { type Gathering, gatherByDate, gatherByMeaning, gatherByWords } from './gather.ts';
import { findNearness, type Meaning, measureMeaning } from './meaning.ts';
import { demoteSuperseded, limitPerSession, sortByScore, spreadSessions } from './order.ts';
import type { Query } from './query.ts';
import { measureText } from './reading.ts';
import type { Mode, SearchRequest } from './search.ts';
import { countSessions, openShelves } from './shelves.ts';
import { type Correction, findCorrections } from './spelling.ts';
import { readTerms } from './terms.ts';
import { selectWeights, type Weights, weigh } from './weights.ts';
import { measureWords, toWording } from './words.ts';

export interface Ranking {
  /** Best first. */
  candidates: Candidate[];
  weak: Set<Candidate>;
  weights: Weights;
  corrections: Correction[];
}

const DEPTH = 60;
const READ_DEPTH = 50;
const PER_SESSION = 10;

/** Below `least`, an entry is no hit on that ground; below `sure`, only a weak one. */
const SHARE = { least: 0.5, sure: 0.3 };
const SIMILARITY = { least: 0.12, sure: 0.3 };

/** Gathers candidates by words, meaning, date and graph, measures each, and sorts them by their weighted sum. */
export function rank(
  app: App,
  request: SearchRequest,
  query: Query,
  mode: Mode,
  limit: number,
  meaning?: Meaning,
): Ranking {
  const off = new Set([...app.config['search.off'], ...(mode === 'semantic' ? ['words', 'names', 'spelling'] : [])]);
  const weights = selectWeights(meaning !== undefined, off);
  const shelves = openShelves(app, request);
  const typed = mode === 'semantic' ? [] : readTerms(app, shelves, query.terms);
  const corrections = off.has('spelling') ? [] : findCorrections(app, shelves, query, typed);
  const terms = typed.map((term) => corrections.find(({ replaces }) => replaces === term.text)?.term ?? term);
  const wording = toWording(query, shelves, terms);

  const now = request.asOf ?? app.env.now();
  const dates = off.has('dates') ? [] : findDates(query.text, now);
  const occasion: Occasion = {
    now,
    periods: dates.flatMap(({ periods }) => periods),
    asksAssistant: asksAssistant(query.text),
    currentProject: request.currentProject?.id,
  };
  const perSession = request.bySession ? PER_SESSION / 2 : Math.max(PER_SESSION, limit);
  const depth = Math.max(DEPTH, limit * (request.bySession ? perSession + 1 : 3));
  const gathering: Gathering = { app, wording, occasion, weights, depth, perSession };

  const gathered = new Candidates();
  if (mode !== 'semantic') gatherByWords(gathering, gathered);
  const byDate = isMostlyDate(app, query, dates) ? gatherByDate(gathering, gathered) : [];
  if (!off.has('graph') && mode !== 'semantic') gatherByGraph(gathering, gathered);
  const vouchedFor = new Set([...byDate, ...gathered.all().filter(({ measures }) => measures.linked)]);
  const nearness = meaning && findNearness(app, meaning, shelves);
  const byWords = new Set(gathered.all());
  if (meaning && nearness) gatherByMeaning(gathering, meaning, nearness, gathered);

  const all = gathered.all();
  const askedTerms = measureWords(wording, all, countSessions(app, shelves));
  const similarities = meaning && nearness && measureMeaning(app, meaning, nearness, all);
  const similarityOf = (candidate: Candidate): number => similarities?.get(candidate) ?? -1;
  const isHit = (one: Candidate): boolean =>
    one.holdsWord ||
    one.share >= SHARE.least ||
    (one.share === 0 && byWords.has(one)) ||
    vouchedFor.has(one) ||
    similarityOf(one) >= SIMILARITY.least;
  const plausible = all.filter(isHit);
  measureCircumstances(app, occasion, plausible);

  const rescore = (some: Candidate[]): Candidate[] => {
    for (const candidate of some) candidate.score = weigh(candidate.measures, weights);
    return sortByScore(some);
  };
  const best = limitPerSession(rescore(plausible), request.bySession ? 3 : perSession).slice(
    0,
    Math.max(READ_DEPTH, 3 * limit),
  );
  measureText(app, wording, best, askedTerms);
  rescore(best);
  if (!off.has('variety') && !request.bySession) spreadSessions(best);
  demoteSuperseded(app, best);
  sortByScore(best);

  const isWeak = (one: Candidate): boolean =>
    one.share + ((one.measures.termsAsked ?? 0) * wording.unit) / wording.mass < SHARE.sure &&
    similarityOf(one) < SIMILARITY.sure &&
    !byDate.includes(one);
  const candidates = request.bySession ? limitPerSession(best, 1) : best;
  return { candidates, weak: new Set(candidates.filter(isWeak)), weights, corrections };
}

/** Whether the query asks about a time and hardly anything else. */
function isMostlyDate(app: App, query: Query, dates: { words: string }[]): boolean {
  if (dates.length === 0) return false;
  const rest = new Set(query.words);
  for (const { words } of dates) tokenize(words, app.segmenter, (term) => rest.delete(term));
  return [...rest].every((word) =>
    /^(work|happen|talk|discuss|chang|做|干|聊|说|讨论|工作|发生|事|事情|忙|天)$/.test(word),
  );
}
