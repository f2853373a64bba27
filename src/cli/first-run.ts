import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { App } from '../core/app.ts';
import { discoverHistory } from '../core/ingest/discover.ts';
import { countOf } from '../core/text/shorten.ts';
import { shortenPath } from './format.ts';

/** What an empty store could be filled with on this machine. */
export function describeFirstRun(app: App): string {
  const agents = discoverHistory(app);
  const found = agents
    .filter(({ transcripts, memoryFiles }) => transcripts + memoryFiles > 0)
    .map(({ label, home, transcripts, memoryFiles }) => {
      const files = `${countOf(transcripts, 'transcript')} and ${countOf(memoryFiles, 'memory file')}`;
      return `Found ${files} of ${label} in ${shortenPath(app.env, home)}.`;
    });
  const homes = agents.map(({ home }) => shortenPath(app.env, home)).join(', ');
  const lines =
    found.length > 0
      ? [...found, 'To read them: aml ingest']
      : [`Found no history in ${homes}.`, 'Once there is some: aml ingest. To see aml on a made-up history: aml demo'];
  const lite = join(app.paths.home, 'memory.db');
  if (existsSync(lite))
    lines.push(`Found Agent Memory Lite's store. To copy it: aml import ${shortenPath(app.env, lite)}`);
  return ['The store is empty.', ...lines].join('\n');
}
