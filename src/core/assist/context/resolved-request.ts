import type { App } from '../../store/app.ts';
import type { StoredSession } from '../../store/history/history.ts';
import type { Checkout } from '../../store/projects/git.ts';
import type { Project } from '../../store/projects/projects.ts';
import type { Repository } from '../account/repository.ts';

/** How a session starts: anew, or from its own conversation, which was reopened, cleared or compacted. */
export const STARTS = ['startup', 'resume', 'clear', 'compact'] as const;
export type Start = (typeof STARTS)[number];

/** A request for a context with its defaults filled in: the project, the agent and the budget. */
export interface ResolvedRequest {
  app: App;
  folder: string;
  project: Project | null;
  checkout: Checkout | undefined;
  agent: string | undefined;
  /** The agent's id of the session that asks. */
  session: string | undefined;
  start: Start;
  /** The session whose work is handed over. */
  from: StoredSession | undefined;
  repository: Repository | undefined;
  /** Whether the agent's own instruction files hold a text. */
  isInstructed(text: string): boolean;
  /** Instructions that the user has since replaced or deleted, which no quote may repeat. */
  retiredWords: string[];
  /** Memory files that are the agent's own, and that it will not load. */
  strandedFiles: string[];
  /** Rules that stand in an instruction file which the agent loads. */
  writtenIds: number[];
  budget: number;
}
