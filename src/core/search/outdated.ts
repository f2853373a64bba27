// Puts an outdated statement below the one that replaced it. A question in the old words matches the old one best.

import { findFamilies, readClaim } from '../base/text/claims/claim.ts';
import { compareClaims } from '../base/text/claims/compare.ts';
import { RIVAL_NAMES } from '../base/text/claims/rivals.ts';
import type { App } from '../store/app.ts';
import { IN_LIST } from '../store/db/db.ts';
import { VOICE } from '../store/text-index/facts.ts';
import type { Candidate } from './candidates.ts';

const SUPERSEDED_DROP = 2;
const JUST_BELOW = 0.01;
const HITS_COMPARED = 20;
const WORDS_OF_A_CHOICE = 25;

/** A superseded memory is never a hit, but the message that it was learnt from can be: it goes below the successor. */
export function demoteSuperseded({ db }: App, candidates: Candidate[]): void {
  if (db.value(`SELECT 1 FROM memories WHERE state = 'superseded'`) === undefined) return;
  const on = (kind: string) => new Map(candidates.filter(({ view }) => view.kind === kind).map((one) => [one.id, one]));
  const [messages, memories] = [on('message'), on('memory')];
  const links = db.all<{ message: number; successor: number }>(
    `WITH RECURSIVE chain (message, hash, successor) AS (
       SELECT messages.id, content_hash, superseded_by FROM memories JOIN messages ON external_id = source_message
       WHERE state = 'superseded' AND messages.id ${IN_LIST}
       UNION SELECT message, hash, superseded_by FROM chain JOIN memories ON id = successor WHERE state = 'superseded'
     )
     SELECT message, successor FROM chain JOIN memories ON id = successor WHERE state = 'active' AND content_hash != hash`,
    JSON.stringify([...messages.keys()]),
  );
  for (const link of links) demote(messages.get(link.message) as Candidate, memories.get(link.successor));
}

/** "We use npm" goes below the same project's later "we moved from npm to pnpm", though neither was ever a memory. */
export function demoteAbandoned(app: App, sorted: Candidate[]): void {
  const choices = sorted.slice(0, HITS_COMPARED).flatMap((candidate) => {
    const { facts, kind } = candidate.view;
    const { id } = candidate;
    const isStatement = (facts.voice(id) === VOICE.user || kind === 'memory') && facts.length(id) <= WORDS_OF_A_CHOICE;
    const text = isStatement ? candidate.text : undefined;
    return text && namesTool(text) ? { candidate, text, time: facts.time(id), project: facts.project(id) } : [];
  });
  if (choices.length < 2) return;
  const claims = choices.map((choice) => ({ ...choice, claim: readClaim(choice.text, app.segmenter) }));
  const latestFirst = claims.sort((a, b) => b.time - a.time);
  for (const old of latestFirst) {
    const successor = latestFirst.findLast(
      ({ time, project, claim }) =>
        time > old.time &&
        project === old.project &&
        [...claim.denied].some((term) => findFamilies(term).length > 0) &&
        compareClaims(claim, old.claim) === 'denial',
    );
    if (successor && successor.candidate.score <= old.candidate.score) demote(old.candidate, successor.candidate);
  }
}

function namesTool(text: string): boolean {
  const folded = text.toLowerCase();
  // A name may have a hyphen in it, or be joined to another word by one.
  return [...folded.split(/[^\w-]+/), ...folded.split(/\W+/)].some((word) => RIVAL_NAMES.has(word));
}

function demote(old: Candidate, successor: Candidate | undefined): void {
  const drop = Math.max(SUPERSEDED_DROP, successor ? old.score - successor.score + JUST_BELOW : 0);
  old.features.superseded = (old.features.superseded ?? 0) + drop;
  old.score -= drop;
}
