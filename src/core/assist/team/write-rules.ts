// `aml rules --write`. Several people's aml keep one block, so each takes out only the lines that it put there.

import { isUtf8 } from 'node:buffer';
import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { resolvePath } from '../../base/environment.ts';
import { AmlError, describeError } from '../../base/errors.ts';
import { isInside, realPath } from '../../base/files/folders.ts';
import { readIfPossible } from '../../base/files/read-if-possible.ts';
import { writeAtomically } from '../../base/files/write-atomically.ts';
import { hashText } from '../../base/hash.ts';
import type { App } from '../../store/app.ts';
import { readValue, writeValue } from '../../store/db/key-values.ts';
import type { Memory } from '../../store/memories/memory.ts';
import { findCheckout } from '../../store/projects/git.ts';
import { findProject } from '../../store/projects/identify.ts';
import type { Project } from '../../store/projects/projects.ts';
import { listRules } from '../rules/list-rules.ts';
import { editBlock, findBlock, START, toRuleLine } from './block.ts';
import { isPersonal } from './personal.ts';

const USUAL_FILES = ['AGENTS.md', 'CLAUDE.md'];
/** The hashes of the lines that this store has ever written. Other branches may still hold an old one. */
const WRITTEN_KEY = 'rules.written';

export interface RulesRequest {
  project: Project;
  file?: string;
  personal?: boolean;
  global?: boolean;
  dryRun?: boolean;
}

export interface RulesChange {
  /** The top folder of the work tree. */
  top: string;
  file: string;
  /** The rules that the block now holds, and those kept out of it. */
  rules: Memory[];
  personal: Memory[];
  global: Memory[];
  added: string[];
  removed: string[];
}

export function writeRules(app: App, request: RulesRequest): RulesChange {
  const top = findTop(app, request.project);
  const file = request.file === undefined ? chooseFile(top) : resolvePath(app.env, request.file);
  const all = listRules(app, request.project);
  const global = request.global ? [] : all.filter(({ projectId }) => projectId === null);
  const personal = request.personal ? [] : all.filter((one) => !global.includes(one) && isPersonal(one, app.segmenter));
  const rules = all.filter((one) => !global.includes(one) && !personal.includes(one));
  const wanted = [...new Set(rules.map(({ content }) => toRuleLine(content)))];
  const toHash = (line: string): string => hashText(`${request.project.uid}\0${line}`);
  const written = readValue<string[]>(app.db, WRITTEN_KEY) ?? [];

  const { text, added, removed } = explainFailure(file, () => {
    const before = readInstructions(file);
    const lines = findBlock(before)?.lines.map((line) => line.trimEnd()) ?? [];
    const added = wanted.filter((line) => !lines.some((there) => there.replace(/^[*+] +/, '- ') === line));
    const removed = lines.filter((line) => written.includes(toHash(line)) && !wanted.includes(line));
    return { added, removed, text: added.length + removed.length > 0 ? editBlock(before, removed, added) : undefined };
  });
  if (text !== undefined && !request.dryRun) {
    writeValue(app.db, WRITTEN_KEY, [...new Set([...written, ...added.map(toHash)])]);
    writeAtomically(file, text);
  }
  return { top, file, rules, personal, global, added, removed };
}

/** The worktree that the person is in, if it is this project's, since that is where they will commit. */
function findTop(app: App, { id, root, name }: Project): string {
  const { cwd, userHome } = app.env;
  const top = (findProject(app)?.id === id && findCheckout(cwd, userHome)?.worktree) || root;
  if (top && existsSync(top)) return top;
  throw new AmlError(`The project ${name} has no folder on this machine.`, 'To give it one: aml projects link');
}

function chooseFile(top: string): string {
  const files = USUAL_FILES.map((name) => join(top, name));
  const file =
    files.find((path) => readIfPossible(path).includes(START)) ??
    files.find((path) => lstatSync(path, { throwIfNoEntry: false })) ??
    (files[0] as string);
  // A cloned repository can hold a link to anywhere, and a link to nowhere would be replaced by a file.
  const isLink = lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink();
  if (isLink && !(existsSync(file) && isInside(realPath(file), realPath(top))))
    throw new AmlError(`${file} is a link to no file of this project.`, 'Name the file: aml rules --write FILE');
  return file;
}

function readInstructions(file: string): string {
  const bytes = existsSync(file) ? readFileSync(file) : Buffer.alloc(0);
  // Agents read these files as UTF-8 whatever they are.
  if (!isUtf8(bytes) || bytes.includes(0)) throw new AmlError('it is not saved as UTF-8');
  return bytes.toString();
}

function explainFailure<Result>(file: string, edit: () => Result): Result {
  try {
    return edit();
  } catch (error) {
    if (!(error instanceof AmlError)) throw error;
    throw new AmlError(
      `Cannot edit ${file}: ${describeError(error)}.`,
      'Nothing was changed. Correct it and try again.',
    );
  }
}
