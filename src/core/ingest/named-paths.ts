import { readdirSync, statSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { readHead } from '../agents/kit/json-lines.ts';
import type { MemoryFolder, NamedReader, Sources } from '../agents/kit/reader.ts';
import { resolvePath } from '../base/environment.ts';
import { AmlError, NotFoundError } from '../base/errors.ts';
import { isInside, realPath } from '../base/files/folders.ts';
import { isMarkdown } from '../base/files/list-markdown.ts';
import type { App } from '../store/app.ts';
import { ensureCurrentProject } from '../store/projects/identify.ts';

/** Sorts the files that the user named, and those under named folders, into transcripts and memory files. */
export function findNamedSources(app: App, paths: string[], readers: readonly NamedReader[]): Sources {
  const sources: Sources = { transcripts: new Map(), memories: [], skipped: [] };
  const markdown: string[] = [];
  const oldHistories = readers.flatMap((reader) => reader.findOldHistory?.(app.env) ?? []);
  for (const path of paths.map((named) => resolvePath(app.env, named))) {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) throw new NotFoundError(`There is no file or folder ${path}.`, 'Check the path.');
    const old = oldHistories.filter(({ folder }) => isInside(folder, path) || isInside(path, folder));
    sources.skipped.push(...old.map(({ folder, reason, remedy }) => ({ file: folder, reason: `${reason} ${remedy}` })));
    for (const file of stats.isDirectory() ? listFilesUnder(path) : [path]) {
      if (old.some(({ folder }) => isInside(file, folder))) continue;
      if (isMarkdown(file) && !readers.some((reader) => reader.recognises(file, ''))) markdown.push(file);
      else if (!addTranscript(sources, file, readers, stats.isFile()) && stats.size > 0 && stats.isFile()) {
        const hint = 'Give a transcript or a Markdown file; for another tool’s memories, use aml import.';
        throw new AmlError(`${file} is no transcript that aml knows.`, hint);
      }
    }
  }
  sources.memories = groupMarkdown(app, markdown, readers);
  return sources;
}

function listFilesUnder(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    if (['.git', 'node_modules', 'tool-results'].includes(entry.name)) return [];
    const path = join(folder, entry.name);
    const isFolder = entry.isDirectory() || (entry.name === 'memory' && entry.isSymbolicLink());
    if (isFolder) return statSync(path, { throwIfNoEntry: false })?.isDirectory() ? listFilesUnder(path) : [];
    return /\.(jsonl?|zst|db)$/i.test(path) || isMarkdown(path) ? [path] : [];
  });
}

function addTranscript(sources: Sources, file: string, readers: readonly NamedReader[], isNamed: boolean): boolean {
  const head = readHead(file, 65_536);
  const isVouchedFor = isNamed && readers.length === 1 && /^\s*\{/.test(head);
  const reader = isVouchedFor ? readers[0] : readers.findLast((candidate) => candidate.recognises(file, head));
  if (!reader) return false;
  const path = reader.folderOf?.(file) ?? dirname(file);
  const folders = sources.transcripts.get(reader) ?? [];
  const folder = folders.findLast((known) => known.path === path);
  if (folder) folder.transcripts.push(relative(path, file));
  else folders.push({ path, transcripts: [relative(path, file)] });
  sources.transcripts.set(reader, folders);
  return true;
}

/** A file in an agent's memory folder brings the whole folder, so that an index line and its file stay one memory. */
function groupMarkdown(app: App, files: string[], readers: readonly NamedReader[]): MemoryFolder[] {
  if (files.length === 0) return [];
  const agentFolders = readers
    .flatMap((reader) => reader.listMemoryFolders?.(app) ?? [])
    .filter((folder) => folder.files.length > 0);
  const realPaths = agentFolders.map(({ path }) => realPath(path));
  const folders = new Map<string, MemoryFolder>();
  for (const file of files) {
    const parent = dirname(file);
    const folder =
      agentFolders[realPaths.findIndex((path) => isInside(realPath(parent), path))] ??
      readers.map((reader) => reader.adoptMemoryFolder?.(app, parent)).find(Boolean);
    if (folder) folders.set(folder.path, folder);
    else folders.set(file, toLoneFile(app, file));
  }
  return [...folders.values()];
}

/** It belongs to the project that it lies in, or else to the one in which the command was run. */
function toLoneFile(app: App, file: string): MemoryFolder {
  const beside = { ...app, env: { ...app.env, cwd: dirname(file) } };
  const findOwner: MemoryFolder['findOwner'] = () => ({
    project: ensureCurrentProject(beside) ?? ensureCurrentProject(app),
  });
  return { path: dirname(file), files: [basename(file)], isPartial: true, findOwner };
}
