import type { Command } from 'commander';
import { countOf } from '../../core/base/text/shorten.ts';
import type { App } from '../../core/store/app.ts';
import type { Session } from '../../core/store/history/history.ts';
import { listSessions, shortenSessionId, toSessionJson } from '../../core/store/history/sessions.ts';
import { isStoreEmpty } from '../../core/store/housekeeping/stats.ts';
import { resolveProjectScope } from '../../core/store/projects/resolve.ts';
import { say } from '../../tui/language.ts';
import { checkAgentOption } from '../agent-option.ts';
import type { Cli } from '../cli.ts';
import { formatTime, indent, paint, plain } from '../format.ts';
import { describe, type JsonOption, toCount } from '../options.ts';
import { printData, printNote } from '../output.ts';

export default function define(command: Command, cli: Cli): void {
  describe(command, say('List sessions, the latest first.', '列出会话，最新的在前。'), [
    'aml sessions --project .',
    'aml sessions --project 订单系统 -l 5',
  ])
    .option('--project <folder>', 'only this project, by folder or name')
    .option('--agent <name>', 'only this agent')
    .option('--all', 'also sessions that other agents and tools ran by themselves')
    .option('-l, --limit <n>', 'at most this many', toCount, 20)
    .action(async (options: JsonOption & { project?: string; agent?: string; all?: boolean; limit: number }) => {
      const app = await cli.openFresh();
      checkAgentOption(app, options.agent);
      const project = options.project === undefined ? undefined : resolveProjectScope(app, options.project);
      const sessions =
        project === null
          ? []
          : listSessions(app.db, { project, agent: options.agent, withAutomated: options.all }, options.limit);
      printData(options, sessions.map(toSessionJson), () =>
        sessions.map((session) => formatSession(app, session)).join('\n'),
      );
      if (sessions.length === 0 && !isStoreEmpty(app))
        printNote(
          say('No such session has been read. To read new ones: aml ingest', '没有这样的会话。读取新会话：aml ingest'),
        );
    });
}

function formatSession(app: App, session: Session): string {
  const details = [
    session.agent,
    session.projectName,
    session.branch,
    session.automated && 'automated',
    formatTime(session.endedAt),
    say(countOf(session.messages, 'message'), `${session.messages} 条消息`),
  ];
  const heading = `${paint('bold', plain(shortenSessionId(app.db, session.session)))}  ${paint('dim', plain(details.filter(Boolean).join('  ')))}`;
  return `${heading}\n${indent(plain(session.title ?? say('(untitled)', '（无标题）')))}`;
}
