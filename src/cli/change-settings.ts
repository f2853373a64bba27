import { getAgent } from '../core/agents/agents.ts';
import type { SettingsEntry } from '../core/agents/kit/agent.ts';
import { applyChanges, type Direction, type FileChange, planChanges } from '../core/agents/set-up/install.ts';
import { UsageError } from '../core/base/errors.ts';
import { say } from '../tui/language.ts';
import type { Cli } from './cli.ts';
import { indent, paint, plain, shortenPath } from './format.ts';
import type { JsonOption } from './options.ts';
import { printData, printNote } from './output.ts';

export interface ChangeOptions extends JsonOption {
  dryRun?: boolean;
}

const VERBS = {
  install: {
    done: 'Added',
    planned: 'Would add',
    place: 'to',
    unchanged: 'is already set up',
    chinese: '写入 aml 的设置',
  },
  uninstall: {
    done: 'Removed',
    planned: 'Would remove',
    place: 'from',
    unchanged: 'has nothing of aml’s',
    chinese: '移除 aml 的设置',
  },
};

/** The work of both `install` and `uninstall`. */
export function changeSettings(cli: Cli, name: string, direction: Direction, options: ChangeOptions): void {
  const agent = getAgent(name);
  if (!agent.listEntries && direction === 'install')
    throw new UsageError(
      `${agent.label} takes neither hooks nor MCP servers.`,
      `Start it with: aml wrap ${agent.name}`,
    );
  const planned = planChanges(cli, agent, direction);
  const changes = options.dryRun ? planned : applyChanges(cli, agent, planned);
  const verbs = VERBS[direction];
  const describeChange = (change: FileChange): string => {
    const what = [...new Set(change.entries.map(nameEntry))].join(' and ');
    const line = say(
      `${options.dryRun ? verbs.planned : verbs.done} ${what} ${verbs.place} ${shortenPath(cli.env, change.file)}`,
      `${options.dryRun ? '将' : '已'}${verbs.chinese}：${shortenPath(cli.env, change.file)}`,
    );
    if (options.dryRun) return direction === 'install' ? [line, ...showEntries(change)].join('\n') : line;
    return change.backup ? `${line} ${paint('dim', `(backup: ${shortenPath(cli.env, change.backup)})`)}` : line;
  };
  // The files themselves are never printed: they may hold the user's keys.
  const files = changes.map(({ file, backup }) => ({ file, backup: backup ?? null }));
  printData(options, { agent: agent.name, dryRun: options.dryRun === true, files }, () =>
    changes.length > 0
      ? changes.map(describeChange).join('\n')
      : say(`${agent.label} ${verbs.unchanged}.`, `${agent.label} 无需改动。`),
  );
  if (direction === 'install' && !options.dryRun && changes.length > 0) {
    printNote(
      [agent.afterInstall, say(`To undo: aml uninstall ${agent.name}`, `撤销：aml uninstall ${agent.name}`)]
        .filter(Boolean)
        .join(' '),
    );
  }
}

function nameEntry(entry: SettingsEntry): string {
  if (entry.type === 'hooks' || entry.type === 'toml-hooks') return 'aml’s hooks';
  if (entry.type === 'text') return 'aml’s code';
  return /^mcp/.test(entry.at[0] ?? '') ? 'aml’s MCP server' : entry.at.join('.');
}

function showEntries({ entries }: FileChange): string[] {
  const lines = entries.flatMap((entry) => {
    if (entry.type === 'text') return [];
    if (entry.type === 'toml-hooks') return entry.tables.map((table) => `hooks: ${JSON.stringify(table)}`);
    const values = entry.type === 'hooks' ? entry.groups : { [entry.at.join('.')]: entry.value };
    return Object.entries(values).map(([name, value]) => `${name}: ${JSON.stringify(value)}`);
  });
  return lines.map((line) => indent(plain(line)));
}
