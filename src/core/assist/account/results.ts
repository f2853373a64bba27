// Chooses the turns that say what a session achieved.
import type { Exchange } from './exchanges.ts';
import { takeGist } from './gist.ts';
import { isOverruledBy } from './overruled.ts';
import { measureWidth } from './prose.ts';

/** A turn is told beside the main one only if it weighs this share of it. */
const LEAST_SHARE = 0.5;

/** The gist of the turns in which most was done, in order. Where no file was edited, of the fullest answers. */
export function chooseResults(exchanges: Exchange[], width: number, limit: number): string[] {
  const turns = joinUnprompted(exchanges.filter((_, at) => !isOverruledBy(exchanges[at + 1])));
  const firstChange = turns.findIndex(({ edits }) => edits.length > 0);
  const weighed = turns
    .map(({ edits, reply }, at) => {
      const work = Math.sqrt(edits.length + new Set(edits).size);
      const fullness = (Math.min(measureWidth(reply), 2000) / 2000) * (firstChange < 0 ? 4 : 1.5);
      // The first change answers what the session was opened for. Later ones mostly mend it.
      return { at, reply, weight: (work + fullness) * (at === Math.max(firstChange, 0) ? 1.8 : 1) };
    })
    .filter(({ reply }) => reply)
    .sort((a, b) => b.weight - a.weight);
  const chosen: { at: number; weight: number; gist: string }[] = [];
  for (const { at, reply, weight } of weighed.slice(0, 4 * limit)) {
    const [main] = chosen;
    if (chosen.length === limit || (main && weight < LEAST_SHARE * main.weight)) break;
    const gist = takeGist(reply, main ? width * 0.6 : width);
    if (gist && !chosen.some((other) => other.gist === gist)) chosen.push({ at, weight, gist });
  }
  return chosen.sort((a, b) => a.at - b.at).map(({ gist }) => gist);
}

/** An agent that waits for its subagents stops several times for one prompt. Its fullest reply is its report. */
function joinUnprompted(exchanges: Exchange[]): Pick<Exchange, 'edits' | 'reply'>[] {
  const turns: Pick<Exchange, 'edits' | 'reply'>[] = [];
  for (const { prompts, edits, reply } of exchanges) {
    const earlier = prompts.length === 0 ? turns.pop() : undefined;
    turns.push({
      edits: [...(earlier?.edits ?? []), ...edits],
      reply: earlier && earlier.reply.length > reply.length ? earlier.reply : reply,
    });
  }
  return turns;
}
