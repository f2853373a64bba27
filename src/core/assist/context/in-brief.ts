// Work that is behind the person, as "what was asked → what came of it".
import type { StoredSession } from '../../store/history/history.ts';
import type { Deliveries } from '../account/deliveries.ts';
import type { Exchange } from '../account/exchanges.ts';
import { chooseTitle, describeRequest, listRequests, namesSubject } from '../account/goal.ts';
import { chooseResults } from '../account/results.ts';
import { readWrittenSummary } from '../account/summary.ts';
import { quote } from '../quote.ts';
import type { ResolvedRequest } from './resolved-request.ts';

const REQUEST_WIDTH = 110;
const RESULT_WIDTH = 180;
const CHORE = /^(?:Merge |(?:test|docs|chore|style)[(:])/;

export function describeInBrief(
  { app, retiredWords }: ResolvedRequest,
  session: StoredSession,
  exchanges: Exchange[],
  { commits, pullRequests }: Deliveries,
): string {
  const [first] = listRequests(exchanges);
  const asked = first && first.origin !== 'plan' ? describeRequest(first, REQUEST_WIDTH) : '';
  const isClear = namesSubject(asked) && !asked.startsWith('/');
  const subject = isClear ? asked : chooseTitle(exchanges, { commits: [], pullRequests: [] }, null);
  // The first commit that is no chore mostly holds the work, and later ones mend it.
  const main = commits.find((commit) => !CHORE.test(commit.subject)) ?? commits[0];
  const result =
    readWrittenSummary(app.db, session, retiredWords) ??
    [pullRequests[0]?.title, main?.subject].find((name) => name && name !== subject && namesSubject(name)) ??
    chooseResults(listTelling(exchanges), RESULT_WIDTH, 1)[0];
  const text = [subject && quote(subject, 70), result && quote(result, 110)].filter(Boolean).join(' → ');
  return text && `It was about: ${text}${/[.!?。！？…]$/.test(text) ? '' : '.'}`;
}

/** Without an edit to go by, a later answer is as likely to be about a side question as about the first request. */
export function listTelling(exchanges: Exchange[]): Exchange[] {
  return exchanges.some(({ edits, reply }) => edits.length > 0 && reply) ? exchanges : exchanges.slice(0, 1);
}
