import type { Command } from 'commander';
import type { App } from '../../core/store/app.ts';
import { shortenSessionId } from '../../core/store/history/sessions.ts';
import { resolveProjectScope } from '../../core/store/projects/resolve.ts';
import { listTold, type Told } from '../../core/store/told/told.ts';
import type { Cli } from '../cli.ts';
import { formatTime, indent, paint, plain, preview } from '../format.ts';
import { describe, type JsonOption, toCount } from '../options.ts';
import { printData, printNote } from '../output.ts';

const OCCASIONS: Record<string, string> = {
  start: 'at the start',
  prompt: 'on a prompt',
  failure: 'after a failure',
  edit: 'before an edit',
};

export default function define(command: Command, cli: Cli): void {
  describe(command, 'Show what aml gave to agents, when and why, the latest first.', [
    'aml told --session 3f2a',
    'aml told --project 订单系统 -l 3',
  ])
    .option('--session <id>', 'only what this session was told')
    .option('--project [folder]', 'only this project, by folder or name; alone, the current one')
    .option('-l, --limit <n>', 'at most this many', toCount, 10)
    .action((options: JsonOption & { session?: string; project?: string | true; limit: number }) => {
      const app = cli.open();
      const named = options.project === true ? '.' : options.project;
      const project = named === undefined ? undefined : resolveProjectScope(app, named);
      const records = listTold(app.db, { ...options, project });
      printData(options, records, () => records.map((told) => format(app, told)).join('\n\n'));
      if (records.length > 0) return;
      const isFiltered = named !== undefined || options.session !== undefined;
      printNote(
        isFiltered
          ? 'Nothing is on record for that. To see all: aml told'
          : 'Nothing is on record. Agents are told once they run under `aml wrap`, or after `aml install`; a purge clears the record.',
      );
    });
}

function format({ db }: App, { time, agent, session, projectName, event, text }: Told): string {
  const details = [agent, session && shortenSessionId(db, session), projectName].filter(Boolean).join('  ');
  const occasion = OCCASIONS[event] ?? `it called ${event.replace('mcp:', '')}`;
  const body = event.startsWith('mcp:') ? preview(text) : plain(text).replaceAll(/^<\/?aml-context>$/gm, '');
  return `${paint('bold', formatTime(time))}  ${paint('cyan', occasion)}  ${paint('dim', plain(details))}\n${indent(body.trim())}`;
}
