import { closeSync, existsSync, fsyncSync, mkdirSync, openSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Command } from 'commander';
import type { App } from '../../core/app.ts';
import { resolvePath } from '../../core/environment.ts';
import { AmlError } from '../../core/errors.ts';
import { type ExportCounts, type ExportOptions, exportStore } from '../../core/exchange/export.ts';
import { requireProject } from '../../core/projects/resolve.ts';
import { countOf } from '../../core/text/shorten.ts';
import type { Cli } from '../cli.ts';
import { plain, shortenPath } from '../format.ts';
import { describe, type JsonOption } from '../options.ts';
import { printData, STDOUT, write } from '../output.ts';

const CHARACTERS_PER_WRITE = 2 ** 18;

export default function define(command: Command, cli: Cli): void {
  describe(command, 'Write all memories and history as JSON Lines, which import restores.', [
    'aml export > everything.jsonl',
    'aml export 商店.jsonl --project shop --no-history',
  ])
    .argument('[file]', 'a new file, readable only by you (default: standard output)')
    .option('--project <folder>', 'only this project, by folder or name')
    .option('--no-history', 'leave the sessions out')
    .action((named: string | undefined, options: JsonOption & { project?: string; history: boolean }) => {
      const app = cli.open();
      const project = options.project === undefined ? undefined : requireProject(app, options.project);
      const scope = { project, history: options.history };
      if (named === undefined || named === '-') {
        exportInChunks(app, scope, (text) => write(STDOUT, text));
        return;
      }
      const file = resolvePath(app.env, named);
      const counts = exportToFile(app, scope, file);
      const what = ['memory', 'session', 'message', 'action'].map((type) => countOf(counts[type] ?? 0, type));
      printData(options, { file, counts }, () => `Wrote ${what.join(', ')} to ${plain(shortenPath(app.env, file))}.`);
    });
}

function exportInChunks(app: App, options: ExportOptions, send: (text: string) => void): ExportCounts {
  let chunk = '';
  const counts = exportStore(app, options, (line) => {
    chunk += `${line}\n`;
    if (chunk.length < CHARACTERS_PER_WRITE) return;
    send(chunk);
    chunk = '';
  });
  send(chunk);
  return counts;
}

/** Only a whole export ever has the final name. */
function exportToFile(app: App, options: ExportOptions, file: string): ExportCounts {
  if (existsSync(file)) throw new AmlError(`${file} already exists.`, 'Name a new file.');
  mkdirSync(dirname(file), { recursive: true });
  const partial = `${file}.partial`;
  const descriptor = openSync(partial, 'w', 0o600);
  try {
    const counts = exportInChunks(app, options, (text) => writeFileSync(descriptor, text));
    fsyncSync(descriptor);
    renameSync(partial, file);
    return counts;
  } finally {
    closeSync(descriptor);
    rmSync(partial, { force: true });
  }
}
