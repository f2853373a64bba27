import { isUtf8 } from 'node:buffer';
import { existsSync, lstatSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { removeToml, setTomlItems, setTomlTable } from '../../base/config/edit-toml.ts';
import { AmlError, describeError } from '../../base/errors.ts';
import { removeFile } from '../../base/files/remove.ts';
import { writeAtomically } from '../../base/files/write-atomically.ts';
import { toFileStamp } from '../../base/time.ts';
import type { Agent, SettingsEntry } from '../kit/agent.ts';
import type { Installation } from '../kit/self.ts';
import { addHooks, removeHooks, removeJson, setJson } from './edit-json.ts';
import { removeYaml, setYaml } from './edit-yaml.ts';

export interface FileChange {
  file: string;
  /** The file's text; empty where there was, or will be, no file. */
  before: string;
  after: string;
  /** What is added or taken out. */
  entries: SettingsEntry[];
  backup?: string;
}

export type Direction = 'install' | 'uninstall';

/** The files that would change. It writes nothing, and fails if any of them cannot be edited. */
export function planChanges(installation: Installation, agent: Agent, direction: Direction): FileChange[] {
  const all = agent.listEntries?.(installation) ?? [];
  return [...new Set(all.map(({ file }) => file))].flatMap((file) => {
    const entries = all.filter((entry) => entry.file === file);
    try {
      const before = readSettings(file);
      const edit = (text: string): string => entries.reduce(direction === 'install' ? addEntry : removeEntry, text);
      const after = keepConventions(before, edit);
      return after === before ? [] : { file, before, after, entries };
    } catch (error) {
      if (!(error instanceof AmlError)) throw error;
      throw new AmlError(
        `Cannot edit ${file}: ${describeError(error)}.`,
        'Nothing was changed. Correct it and try again.',
      );
    }
  });
}

/** Writes the planned changes, after copying each file to aml's backups. */
export function applyChanges(installation: Installation, agent: Agent, changes: FileChange[]): FileChange[] {
  const { env, paths } = installation;
  const folder = join(paths.backups, 'settings');
  const stamp = toFileStamp(env.now());
  const applied = changes.map((change, index) => {
    const { file, before, after } = change;
    const backup = before ? join(folder, `${agent.name}-${stamp}-${index + 1}-${basename(file)}`) : undefined;
    if (backup) {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      writeFileSync(backup, before, { mode: 0o600 });
    }
    mkdirSync(dirname(file), { recursive: true });
    // A link into the user's dotfiles stays a link.
    if (after === '' && !lstatSync(file).isSymbolicLink()) removeFile(file);
    else writeAtomically(file, after, existsSync(file) ? {} : { mode: 0o600 });
    return { ...change, backup };
  });
  agent.removeLeftovers?.(installation);
  return applied;
}

/** `outdated` means that the entries are there in part, or name another Node, aml or store. */
export function checkInstallation(installation: Installation, agent: Agent): 'absent' | 'current' | 'outdated' {
  if (planChanges(installation, agent, 'uninstall').length === 0) return 'absent';
  return planChanges(installation, agent, 'install').length === 0 ? 'current' : 'outdated';
}

function readSettings(file: string): string {
  const bytes = existsSync(file) ? readFileSync(file) : Buffer.alloc(0);
  if (!isUtf8(bytes) || bytes.includes(0)) throw new AmlError('it is not saved as UTF-8');
  return bytes.toString();
}

/** Edits see neither a byte order mark nor Windows line ends, and the file keeps both. */
function keepConventions(original: string, edit: (text: string) => string): string {
  const mark = original.startsWith('\ufeff') ? '\ufeff' : '';
  const text = original.slice(mark.length).replaceAll('\r\n', '\n');
  const edited = edit(text);
  if (edited === text) return original;
  return edited && mark + (original.includes('\r\n') ? edited.replaceAll('\n', '\r\n') : edited);
}

function addEntry(text: string, entry: SettingsEntry): string {
  if (entry.type === 'text') return entry.add(text);
  if (entry.type === 'yaml') return setYaml(text, entry.at, entry.value);
  if (entry.type === 'toml') return setTomlTable(text, entry.at, entry.value);
  if (entry.type === 'toml-hooks') return setTomlItems(text, 'hooks', entry.tables, entry.isOwn);
  const json = text.trim() ? text : '{}\n';
  return entry.type === 'hooks' ? addHooks(json, entry.groups) : setJson(json, entry.at, entry.value);
}

function removeEntry(text: string, entry: SettingsEntry): string {
  if (!text.trim()) return text;
  if (entry.type === 'text') return entry.remove(text);
  if (entry.type === 'yaml') return removeYaml(text, entry.at, entry.value);
  if (entry.type === 'toml') return removeToml(text, entry.at);
  if (entry.type === 'toml-hooks') return setTomlItems(text, 'hooks', [], entry.isOwn);
  return entry.type === 'hooks' ? removeHooks(text) : removeJson(text, entry.at);
}
