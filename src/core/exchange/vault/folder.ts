import { chmodSync, lstatSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { AmlError, errorCode } from '../../base/errors.ts';
import { listFolder } from '../../base/files/folders.ts';
import { renamePath } from '../../base/files/in-use.ts';
import { readText } from '../../base/files/read-text.ts';
import { removeFile } from '../../base/files/remove.ts';
import { LIMITS } from '../../base/limits.ts';
import { OWN_FOLDER } from './names.ts';

/**
 * The temporary name under which every file is written first.
 * It is one hidden name, so that a killed run leaves nothing among the notes.
 */
const DRAFT = '.aml-draft';

/** aml's own folder in a vault: the one way in which its files are read and written. Links are never followed. */
export class VaultFolder {
  readonly root: string;
  written = 0;
  removed = 0;
  readonly #made = new Set<string>();

  constructor(vault: string) {
    this.root = join(vault, OWN_FOLDER);
  }

  locate(path: string): string {
    return `${this.root}${sep}${sep === '/' ? path : path.replaceAll('/', sep)}`;
  }

  get isEmpty(): boolean {
    return listFolder(this.root).every((name) => name.startsWith('.'));
  }

  /** The Markdown files under a folder. What is there but cannot be read as a file goes to `unreachable`. */
  list(folder: string, skipped: string[] = [], unreachable: string[] = []): string[] {
    const prefix = folder && `${folder}/`;
    if (folder && !lstatSync(this.locate(folder), { throwIfNoEntry: false })?.isDirectory()) return [];
    return readdirSync(this.locate(folder), { withFileTypes: true }).flatMap((entry) => {
      const path = prefix + entry.name;
      // iCloud leaves such a file in the place of one that it has moved off the disk.
      if (path.endsWith('.icloud')) unreachable.push(prefix + entry.name.slice(1, -'.icloud'.length));
      if (entry.name.startsWith('.') || skipped.includes(path)) return [];
      if (entry.isSymbolicLink()) unreachable.push(path);
      if (entry.isDirectory()) return this.list(path, skipped, unreachable);
      return entry.isFile() && /\.md$/i.test(path) ? path : [];
    });
  }

  /** Gives a text that changes whenever the file does, or an empty one if there is no file. */
  stamp(path: string): string {
    const stats = lstatSync(this.locate(path), { throwIfNoEntry: false });
    return stats ? `${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` : '';
  }

  /** Reads a file, or gives undefined if there is none. */
  read(path: string): string | undefined {
    const file = this.locate(path);
    const stats = lstatSync(file, { throwIfNoEntry: false });
    if (!stats) return undefined;
    if (!stats.isFile()) throw new AmlError(`${file} is not a plain file.`, 'Move it away.');
    if (stats.size > LIMITS.markdownFileBytes) throw new AmlError(`${file} is too large for a note.`, 'Split it.');
    try {
      return readText(file);
    } catch (error) {
      if (!/^(EACCES|EPERM|EBUSY)$/.test(errorCode(error))) throw error;
      throw new AmlError(`${file} cannot be read (${errorCode(error)}).`, 'Check its permissions.');
    }
  }

  create(path: string, text: string): void {
    this.#makeFolder(path);
    if (this.stamp(path)) throw new AmlError(`${this.locate(path)} is in the way.`, 'Move it away.');
    this.#write(path, text);
  }

  replace(path: string, text: string): void {
    this.#write(path, text, lstatSync(this.locate(path), { throwIfNoEntry: false })?.mode);
  }

  dropDraft(): void {
    if (this.stamp(DRAFT)) removeFile(this.locate(DRAFT));
  }

  move(from: string, to: string): void {
    this.#makeFolder(to);
    renamePath(this.locate(from), this.locate(to));
  }

  remove(path: string): void {
    removeFile(this.locate(path));
    this.removed++;
  }

  #write(path: string, text: string, mode?: number): void {
    const draft = this.locate(DRAFT);
    try {
      writeFileSync(draft, text, { flag: 'wx', mode });
      if (mode !== undefined && lstatSync(draft).mode !== mode) chmodSync(draft, mode);
      renamePath(draft, this.locate(path));
    } catch (error) {
      this.dropDraft();
      throw error;
    }
    this.written++;
  }

  #makeFolder(path: string): void {
    const folder = dirname(path);
    if (this.#made.has(folder)) return;
    if (folder !== '.') this.#makeFolder(folder);
    const full = this.locate(folder);
    if (folder !== '.' && lstatSync(full, { throwIfNoEntry: false })?.isSymbolicLink()) {
      throw new AmlError(`${full} is a link, and aml writes only inside its own folder.`, 'Make it a plain folder.');
    }
    mkdirSync(full, { recursive: true });
    this.#made.add(folder);
  }
}
