// Makes an edit or a deletion in the agent's own file too. The file is the agent's: all else in it stays byte for byte.

import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { READERS } from '../../agents/agents.ts';
import type { MemoryEntry, MemoryFolder } from '../../agents/kit/reader.ts';
import { AmlError } from '../../base/errors.ts';
import { isInside } from '../../base/files/folders.ts';
import { listMarkdownFiles } from '../../base/files/list-markdown.ts';
import { decodeText } from '../../base/files/read-text.ts';
import { removeFile } from '../../base/files/remove.ts';
import { writeAtomically } from '../../base/files/write-atomically.ts';
import { createUid } from '../../base/hash.ts';
import { redact } from '../../base/text/redact.ts';
import { toFileStamp } from '../../base/time.ts';
import type { App } from '../../store/app.ts';
import { loadTombstones } from '../../store/db/tombstones.ts';
import { cleanText } from '../../store/history/clean.ts';
import { inRun } from '../../store/memories/journal.ts';
import type { Memory, MemoryPatch } from '../../store/memories/memory.ts';
import { getMemory, selectMemories } from '../../store/memories/read.ts';
import { cleanContent } from '../../store/memories/validate.ts';
import { removeEntry, rewriteEntry } from './entry-text.ts';
import { FileLines } from './file-lines.ts';
import { parseMemoryFiles } from './parse-folder.ts';
import { toEntryKey } from './reconcile.ts';

export interface WrittenBack {
  memories: Memory[];
  files: { file: string; backup: string }[];
}

/** A memory's file, as it was read and as it is to be. */
interface Source {
  file: string;
  original: Buffer;
  lines: FileLines;
  /** The entries that the file would have with these lines. */
  parse(): MemoryEntry[];
}

export function updateAndWriteBack(app: App, id: number, patch: MemoryPatch & { content: string }): WrittenBack {
  return inRun(app, 'update', (run) => {
    const memory = getMemory(app.db, id);
    const source = openSource(app, findFile(memory));
    const [entry, before] = [findEntry(source, memory), new Set(source.parse().map(toEntryKey))];
    rewriteEntry(source.lines, entry, cleanContent(patch.content));
    const after = source.parse();
    const fresh = after.filter((one) => !before.has(toEntryKey(one)) || one.line === entry.line);
    const [written] = fresh;
    if (!written || fresh.length > 1 || after.length !== before.size + countRepeats(after)) {
      throw new AmlError(
        `This text would not be one entry of ${source.file}.`,
        'Nothing was changed. Edit the file itself, then run: aml ingest',
      );
    }
    const origin = { ...memory.source, key: toEntryKey(written) };
    const changed = run.change(
      memory,
      { ...patch, content: cleanText(written.content), source: origin },
      'update',
      `written back to ${source.file}`,
    );
    return { memories: [changed], files: save(app, [source]) };
  });
}

export function deleteAndWriteBack(app: App, ids: number[]): WrittenBack {
  return inRun(app, 'delete', (run) => {
    const memories = [...new Set(ids)].map((id) => getMemory(app.db, id));
    const sources = new Map<string, Source>();
    const open = (file: string): Source =>
      sources.get(file) ?? (sources.set(file, openSource(app, file)).get(file) as Source);
    const entries = memories.map((memory) => ({
      source: open(findFile(memory)),
      entry: findEntry(open(findFile(memory)), memory),
    }));
    for (const { source, entry } of entries.sort((a, b) => b.entry.line - a.entry.line))
      removeEntry(source.lines, entry);
    // A topic file that is left empty goes, and so does the line that points to it.
    for (const { file, lines } of [...sources.values()]) {
      const index = join(dirname(file), 'MEMORY.md');
      if (!isSpent(file, lines) || !existsSync(index)) continue;
      open(index).lines.removeWhere(
        (line) => line.includes(`](${basename(file)})`) || line.includes(`](./${basename(file)})`),
      );
    }
    const archived = memories.map((memory) =>
      run.change(memory, { state: 'archived' }, 'archive', `removed from ${memory.source.file} too`),
    );
    return { memories: archived, files: save(app, [...sources.values()]) };
  });
}

const countRepeats = (entries: MemoryEntry[]): number => entries.length - new Set(entries.map(toEntryKey)).size;
const isSpent = (file: string, lines: FileLines): boolean =>
  !/^(MEMORY|USER)\.md$/i.test(basename(file)) && lines.text.trim() === '';

function findFile({ id, source }: Memory): string {
  if (source.kind === 'file' && source.file) return source.file;
  throw new AmlError(`#${id} did not come from a memory file.`, 'Nothing was changed. Leave out --write-back.');
}

function findEntry({ file, parse }: Source, { id, source }: Memory): MemoryEntry {
  const entry = parse().find((one) => toEntryKey(one) === source.key);
  if (!entry) throw new AmlError(`${file} no longer has #${id}.`, 'Nothing was changed. Leave out --write-back.');
  return entry;
}

function openSource(app: App, file: string): Source {
  if (!existsSync(file)) throw new AmlError(`${file} is gone.`, 'Nothing was changed. Leave out --write-back.');
  const original = readFileSync(file);
  const lines = new FileLines(original, file);
  const known = READERS.flatMap((reader) => reader.listMemoryFolders?.(app) ?? []).find(({ path }) =>
    isInside(file, path),
  );
  const stored = selectMemories(app.db, 'source_file = ?', file);
  // A file that was named to `ingest` was read either alone or with its folder, which can change how it is cut.
  const folders = known
    ? [known]
    : [[basename(file)], listMarkdownFiles(dirname(file))].map((files) => ({ path: dirname(file), files }));
  const parsers = folders.map((folder) => () => parseWith(folder, file, lines.text));
  const parse = parsers.find((one) => isAsRead(app, one(), stored));
  if (!parse) throw changedSinceRead(file);
  return { file, original, lines, parse };
}

function parseWith(
  { path, files, parse }: Pick<MemoryFolder, 'path' | 'files' | 'parse'>,
  file: string,
  text: string,
): MemoryEntry[] {
  const own = relative(path, file);
  const read = files.flatMap((name) => {
    try {
      return { name, text: name === own ? text : decodeText(readFileSync(join(path, name)), name) };
    } catch {
      // Ingest skips a file that it cannot read, too.
      return [];
    }
  });
  const entries = parse?.(read) ?? parseMemoryFiles(read, () => {});
  if (Array.isArray(entries)) return entries.filter((entry) => entry.file === own);
  throw new AmlError(
    `aml cannot write to a file such as ${file}.`,
    'Nothing was changed. Edit it, then run: aml ingest',
  );
}

/** Whether the file's entries are those that ingest last saw. */
function isAsRead({ db }: App, entries: MemoryEntry[], stored: Memory[]): boolean {
  const tombstones = loadTombstones(db);
  const [keys, storedKeys] = [new Set(entries.map(toEntryKey)), new Set(stored.map(({ source }) => source.key))];
  const isKnown = (entry: MemoryEntry): boolean =>
    storedKeys.has(toEntryKey(entry)) ||
    !cleanText(entry.content) ||
    tombstones.purgedAt('content', cleanText(entry.content)) !== undefined;
  const isStillThere = ({ state, source: { key = '' } }: Memory): boolean =>
    state !== 'active' || keys.has(key) || key.includes(':');
  return entries.every(isKnown) && stored.every(isStillThere);
}

function changedSinceRead(file: string): AmlError {
  return new AmlError(`${file} has changed since aml read it.`, 'Nothing was changed. Run aml ingest, then try again.');
}

/** The last step of the transaction, so that a refusal here leaves the store as it was too. */
function save({ db, env, paths }: App, sources: Source[]): WrittenBack['files'] {
  const folder = join(paths.backups, 'write-back');
  const changed = sources.filter(({ original, lines }) => !original.equals(lines.bytes));
  const saved = changed.map(({ file, original }) => {
    const backup = join(folder, `${toFileStamp(env.now())}-${createUid().slice(0, 4)}-${basename(file)}`);
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    // No file of aml's may hold a secret or a purged text, so the backup is exact only where the file has none.
    const text = decodeText(original, file);
    const kept = redact(dropPurged(db, file, text));
    writeFileSync(backup, kept === text ? original : kept, { mode: 0o600, flush: true });
    return { file, backup };
  });
  for (const { file, original } of changed) if (!original.equals(readFileSync(file))) throw changedSinceRead(file);
  for (const { file, lines } of changed) {
    if (isSpent(file, lines)) removeFile(file);
    else writeAtomically(file, lines.bytes);
  }
  return saved;
}

function dropPurged(db: App['db'], file: string, text: string): string {
  const tombstones = loadTombstones(db);
  const entries = parseMemoryFiles([{ name: basename(file), text }], () => {});
  const purged = entries.filter(({ content }) => tombstones.purgedAt('content', cleanText(content)) !== undefined);
  const isKept = (number: number): boolean => purged.every(({ line, endLine }) => number < line || number > endLine);
  return text
    .split('\n')
    .filter((_, index) => isKept(index + 1))
    .join('\n');
}
