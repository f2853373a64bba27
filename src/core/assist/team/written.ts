// A rule that stands in a file which the agent loads by itself is not given to it a second time.
import { dirname, resolve } from 'node:path';
import { listProjectInstructions } from '../../agents/instruction-files.ts';
import { AmlError } from '../../base/errors.ts';
import { readIfPossible } from '../../base/files/read-if-possible.ts';
import type { App } from '../../store/app.ts';
import { findCheckout } from '../../store/projects/git.ts';
import type { Project } from '../../store/projects/projects.ts';
import { listRules } from '../rules/list-rules.ts';
import { findBlock, START, toRuleLine } from './block.ts';

const IMPORT = /(?<!\S)@(\S+\.md)\b/g;

interface Place {
  /** Without it, any agent's file counts. */
  agent: string | undefined;
  folder: string;
  project: Project | null;
}

export function listWrittenIds(app: App, { agent, folder, project }: Place): number[] {
  if (!project || !folder) return [];
  const top = findCheckout(folder, app.env.userHome)?.worktree ?? project.root ?? folder;
  const lines = new Set(readLoadedTexts(agent, top).flatMap(readBlockLines));
  if (lines.size === 0) return [];
  return listRules(app, project).flatMap(({ id, content }) => (lines.has(toRuleLine(content).slice(2)) ? id : []));
}

/** The project's instruction files that an agent loads, with those that they import. */
export function readLoadedTexts(agent: string | undefined, top: string): string[] {
  return listProjectInstructions(top, agent).flatMap((file) => {
    const text = readIfPossible(file);
    return [text, ...[...text.matchAll(IMPORT)].map(([, path = '']) => readIfPossible(resolve(dirname(file), path)))];
  });
}

function readBlockLines(text: string): string[] {
  try {
    // A formatter may have changed the bullet.
    return (text.includes(START) && findBlock(text)?.lines.map((line) => line.trim().replace(/^[-*+] +/, ''))) || [];
  } catch (error) {
    if (error instanceof AmlError) return [];
    throw error;
  }
}
