import { isUtf8 } from 'node:buffer';
import { existsSync, lstatSync, mkdirSync, readFileSync, rmdirSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Paths } from '../../base/environment.ts';
import { AmlError } from '../../base/errors.ts';
import { listFolder } from '../../base/files/folders.ts';
import { removeFile } from '../../base/files/remove.ts';
import { writeAtomically } from '../../base/files/write-atomically.ts';
import { hashText } from '../../base/hash.ts';
import { toFileStamp } from '../../base/time.ts';
import type { Agent, SettingsEntry } from '../kit/agent.ts';
import type { Installation } from '../kit/self.ts';
import { addEntries, removeEntries } from './entries.ts';
import {
  forgetOriginal,
  listMissingFolders,
  type Original,
  readOriginal,
  saveOriginal,
  toBackupFolder,
} from './originals.ts';

export interface FileChange {
  file: string;
  direction: Direction;
  /** The file's text; undefined where there was, or will be, no file. */
  before: string | undefined;
  after: string | undefined;
  /** What is added or taken out. */
  entries: SettingsEntry[];
  /** What a first install notes, and an uninstall goes back to. */
  original?: Original;
  backup?: string;
}

export type Direction = 'install' | 'uninstall';

type Settings = Pick<FileChange, 'file' | 'before' | 'entries'>;
type Plan = Pick<FileChange, 'after' | 'original'>;

/** The files that would change. It writes nothing, and fails if any of them cannot be edited. */
export function planChanges(installation: Installation, agent: Agent, direction: Direction): FileChange[] {
  const all = agent.listEntries?.(installation) ?? [];
  return [...new Set(all.map(({ file }) => file))].flatMap((file) => {
    try {
      const settings = { file, before: readSettings(file), entries: all.filter((entry) => entry.file === file) };
      const plan = (direction === 'install' ? planInstall : planUninstall)(settings, installation.paths);
      return plan.after === settings.before ? [] : { ...settings, ...plan, direction };
    } catch (error) {
      if (!(error instanceof AmlError)) throw error;
      throw new AmlError(
        `Cannot edit ${file}: ${error.message}.`,
        `Nothing was changed. ${error.hint ?? 'Correct it and try again.'}`,
      );
    }
  });
}

function planInstall({ file, before, entries }: Settings): Plan {
  const after = addEntries(before ?? '', entries);
  if (before && removeEntries(before, entries) !== before) return { after };
  const remainder = hashText(removeEntries(after, entries, before));
  return { after, original: { text: before, remainder, folders: listMissingFolders(file) } };
}

function planUninstall({ file, before, entries }: Settings, paths: Paths): Plan {
  if (!before) return { after: before };
  const original = readOriginal(paths, file);
  const rest = removeEntries(before, entries, original?.text);
  if (rest === before) return { after: before };
  const isSpare = original?.text === undefined && /^\s*(\{\s*\}\s*)?$/.test(rest);
  const after = original?.remainder === hashText(rest) ? original.text : isSpare ? undefined : rest;
  // A link into the user's dotfiles stays a link.
  return { after: after === undefined && lstatSync(file).isSymbolicLink() ? rest : after, original };
}

/** Writes the planned changes, after copying each file to aml's backups. */
export function applyChanges(installation: Installation, agent: Agent, changes: FileChange[]): FileChange[] {
  const { env, paths } = installation;
  const folder = toBackupFolder(paths);
  const stamp = toFileStamp(env.now());
  const applied = changes.map((change, index) => {
    const { file, direction, before, after, original } = change;
    const backup = before ? join(folder, `${agent.name}-${stamp}-${index + 1}-${basename(file)}`) : undefined;
    if (backup && before) {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      writeFileSync(backup, before, { mode: 0o600 });
    }
    if (original && direction === 'install') saveOriginal(paths, file, original);
    mkdirSync(dirname(file), { recursive: true });
    if (after === undefined) removeFile(file);
    else writeAtomically(file, after, before === undefined ? { mode: 0o600 } : {});
    if (original && direction === 'uninstall') forgetOriginal(paths, file);
    return { ...change, backup };
  });
  agent.removeLeftovers?.(installation);
  removeEmptyFolders(changes.flatMap(({ original }) => original?.folders ?? []));
  return applied;
}

/** `setup` would take a folder that was left behind for a sign that the agent is used. */
function removeEmptyFolders(folders: string[]): void {
  for (const folder of folders.sort((a, b) => b.length - a.length))
    if (lstatSync(folder, { throwIfNoEntry: false })?.isDirectory() && listFolder(folder).length === 0)
      rmdirSync(folder);
}

/** `outdated` means that the entries are there in part, or name another Node, aml or store. */
export function checkInstallation(installation: Installation, agent: Agent): 'absent' | 'current' | 'outdated' {
  if (planChanges(installation, agent, 'uninstall').length === 0) return 'absent';
  return planChanges(installation, agent, 'install').length === 0 ? 'current' : 'outdated';
}

function readSettings(file: string): string | undefined {
  if (!existsSync(file)) return undefined;
  const bytes = readFileSync(file);
  if (!isUtf8(bytes) || bytes.includes(0)) throw new AmlError('it is not saved as UTF-8');
  return bytes.toString();
}
