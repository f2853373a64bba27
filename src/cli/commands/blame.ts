import type { Command } from 'commander';
import { blameFile, type Touch } from '../../core/assist/actions/blame.ts';
import { type BlameSubject, readSubject } from '../../core/assist/actions/blame-subject.ts';
import { countOf } from '../../core/base/text/shorten.ts';
import { toLocalDay } from '../../core/base/time.ts';
import type { App } from '../../core/store/app.ts';
import { addScopeOptions, formatOrigin, type LookupOptions, lookUp } from '../action-lookup.ts';
import type { Cli } from '../cli.ts';
import { formatFields, indent, paint, plain } from '../format.ts';
import { describe } from '../options.ts';
import { printNote } from '../output.ts';

const OTHERS_NAMED = 5;

export default function define(command: Command, cli: Cli): void {
  addScopeOptions(
    describe(command, 'Show which sessions touched a file, a line or a folder, why, and in which commit.', [
      'aml blame src/db.ts:42',
      'aml blame src/billing/',
      'aml blame 订单导出.py --all',
    ]),
  )
    .argument('<file>', 'a path or the end of one, with :LINE, :FROM-TO or neither, or a folder')
    .action((file: string, options: LookupOptions) => {
      const subject = readSubject(cli.env, file);
      if (subject.lines && !subject.origins)
        printNote(`Git does not know ${plain(subject.name)} from here, so this covers the whole file.`);
      return lookUp(cli, options, {
        find: (app, scope) => blameFile(app, subject, scope),
        format,
        nothing: plain(describeNothing(subject)),
      });
    });
}

function describeNothing({ name, lines, origins, isFolder }: BlameSubject): string {
  if (!origins || !lines) return isFolder ? `No session edited a file in ${name}` : `No session edited or read ${name}`;
  const [from, to] = lines;
  const these = from === to ? `Line ${from} is` : `Lines ${from} to ${to} are`;
  if (origins.length > 1) return `${these} from ${origins.length} changes, which no session’s edit led to`;
  const commit = origins[0]?.commit;
  return commit
    ? `${these} from commit ${commit.hash.slice(0, 7)} "${commit.subject}" of ${toLocalDay(commit.time)}, which no session’s edit led to`
    : `${these} not committed, and no session has edited the file since its last commit`;
}

function format(app: App, touch: Touch): string {
  const count = touch.edits > 0 ? countOf(touch.edits, 'edit') : 'only read';
  const { commit, files = [] } = touch;
  const others = files.slice(1);
  const more = others.length - OTHERS_NAMED;
  const fields = formatFields([
    ['asked', touch.request],
    ['why', touch.edits > 0 && touch.reason],
    ['result', touch.outcome],
    ['also', others.slice(0, OTHERS_NAMED).join(', ') + (more > 0 ? ` and ${more} more` : '')],
    ['commit', commit && [commit.hash?.slice(0, 7), commit.subject].filter(Boolean).join(' ')],
  ]);
  return `${paint('bold', plain(touch.file))}  ${paint('cyan', count)}  ${formatOrigin(app, touch)}\n${indent(fields)}`.trimEnd();
}
