import { listProjectInstructions, listUserInstructions } from '../../agents/instruction-files.ts';
import { readIfPossible } from '../../base/files/read-if-possible.ts';
import { type Claim, readClaim } from '../../base/text/claims/claim.ts';
import { foldForComparing } from '../../base/text/normalize.ts';
import type { App } from '../../store/app.ts';
import { loadTombstones, type Tombstones } from '../../store/db/tombstones.ts';
import { hashContent } from '../../store/memories/rows.ts';
import { ClaimIndex, type Related } from './compare/claim-index.ts';
import type { StoredFinding } from './findings.ts';

/** One statement is worth comparing with far more memories than each memory is. */
export const WIDE_REACH = 300;

interface Instructions {
  text: string;
  claims: Claim[];
}

/** What is known already, in memories and in the instruction files that agents load by themselves. */
export class KnownFacts {
  #index: ClaimIndex | undefined;
  readonly #project: number | null | undefined;
  readonly #app: App;
  readonly #tombstones: Tombstones;
  readonly #files = new Map<string, Instructions>();

  constructor(app: App, project?: number | null) {
    this.#app = app;
    this.#tombstones = loadTombstones(app.db);
    this.#project = project;
  }

  /** Built on first use, since a hook seldom has anything to compare. */
  get index(): ClaimIndex {
    this.#index ??= new ClaimIndex(this.#app, this.#project);
    return this.#index;
  }

  /** The active memories, of the project or global, that a text repeats or contradicts. */
  findRelated(claim: Claim, project: number | null): Related[] {
    const id = Number.POSITIVE_INFINITY;
    return [...new Set([project, null])].flatMap((place) => this.index.findRelated({ id, claim }, place, WIDE_REACH));
  }

  /** Whether the user has purged this text, or has deleted it since it was said. */
  isUnwanted({ content, time, projectRow }: Pick<StoredFinding, 'content' | 'time' | 'projectRow'>): boolean {
    const sql = `SELECT 1 FROM memories WHERE content_hash = ? AND +state = 'archived' AND updated_at > ?
                 AND (+project_id IS ? OR +project_id IS NULL) AND NOT EXISTS
                   (SELECT 1 FROM proposals WHERE state = 'withdrawn' AND after_ids ->> 0 = memories.id)
                 AND NOT EXISTS (SELECT 1 FROM changes WHERE memory_uid = uid AND action = 'withdraw')`;
    const isDeleted = this.#app.db.value(sql, hashContent(content), time, projectRow) !== undefined;
    return isDeleted || this.#tombstones.purgedAt('content', content) !== undefined;
  }

  /** Whether a line of an instruction file has all of the claim's terms, and takes the same side. */
  isInstructed(claim: Claim, root: string | null): boolean {
    const affirmed = [...claim.terms].filter((term) => !claim.denied.has(term));
    const needed = affirmed.length > 0 ? affirmed : [...claim.denied];
    const says = (line: Claim): boolean =>
      needed.every((term) => line.terms.has(term) && line.denied.has(term) === claim.denied.has(term));
    return needed.length > 0 && this.#listInstructions(root).some(({ claims }) => claims.some(says));
  }

  isCommandInstructed(command: string, root: string | null): boolean {
    return this.#listInstructions(root).some(({ text }) => text.includes(foldForComparing(command)));
  }

  #listInstructions(root: string | null): Instructions[] {
    const { env, segmenter } = this.#app;
    return [...listProjectInstructions(root), ...listUserInstructions(env)].map((path) => {
      let file = this.#files.get(path);
      if (!file) {
        const text = readIfPossible(path);
        file = { text: foldForComparing(text), claims: text.split('\n').map((line) => readClaim(line, segmenter)) };
        this.#files.set(path, file);
      }
      return file;
    });
  }
}
