import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import { dirname, join } from 'node:path';
import type { Environment } from '../../base/environment.ts';
import { AmlError } from '../../base/errors.ts';
import { removeFile } from '../../base/files/remove.ts';
import { writeAtomically } from '../../base/files/write-atomically.ts';
import { escapeXml, runTool, type ScheduledJob, type Scheduler } from './scheduler.ts';

const toLabel = (id: string): string => `local.aml.consolidate.${id}`;
const findDomain = (): string => `gui/${userInfo().uid}`;
const findFile = ({ userHome }: Environment, id: string): string =>
  join(userHome, 'Library', 'LaunchAgents', `${toLabel(id)}.plist`);

/** The scheduler of macOS. Unlike cron, it makes up for a run that the machine slept through. */
export const launchd: Scheduler = {
  name: 'launchd',
  find: async (env, id) => [findFile(env, id)].find(existsSync),
  runs: (file, { command }) => readFileSync(file, 'utf8').includes(command.map(toElement).join('')),
  async add(env, job) {
    const file = findFile(env, job.id);
    await launchd.remove(env, job.id);
    mkdirSync(dirname(file), { recursive: true });
    writeAtomically(file, toPropertyList(job), { mode: 0o644 });
    // The older `load` exits with 0 even where it fails.
    const { failed, stderr } = await runTool(env, ['launchctl', 'bootstrap', findDomain(), file]);
    if (failed)
      throw new AmlError(`launchctl did not load ${file} (${stderr}).`, 'It will be loaded at the next login.');
  },
  async remove(env, id) {
    const file = findFile(env, id);
    if (!existsSync(file)) return;
    await runTool(env, ['launchctl', 'bootout', findDomain(), file]);
    removeFile(file);
  },
};

function toPropertyList({ id, hour, minute, variables, command }: ScheduledJob): string {
  const environment = Object.entries(variables).map(([name, value]) => `<key>${name}</key>${toElement(value)}`);
  return `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key>${toElement(toLabel(id))}
  <key>ProgramArguments</key><array>${command.map(toElement).join('')}</array>
  <key>EnvironmentVariables</key><dict>${environment.join('')}</dict>
  <key>StartCalendarInterval</key>
  <dict><key>Hour</key><integer>${hour}</integer><key>Minute</key><integer>${minute}</integer></dict>
  <key>ProcessType</key><string>Background</string>
</dict>
</plist>
`;
}

function toElement(text: string): string {
  return `<string>${escapeXml(text)}</string>`;
}
