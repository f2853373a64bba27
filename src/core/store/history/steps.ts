import type { Db } from '../db/db.ts';
import type { ActionKind } from './history.ts';

/** An action as it is stored. */
export interface Step {
  id: number;
  /** The session's row. */
  session: number;
  time: number;
  kind: ActionKind;
  /** `!` for a command that the person ran. */
  tool: string;
  target: string;
  /** Null where no result was recorded. */
  failed: 0 | 1 | null;
  /** Only of a failure. */
  output: string;
  subagent: string | null;
}

export const STEP_COLUMNS =
  "id, session_id AS session, time, kind, tool, target, failed, iif(failed, output, '') AS output, subagent";

/** The last actions of a session, oldest first. */
export function readSteps(db: Db, session: number, { last, kinds }: { last: number; kinds?: ActionKind[] }): Step[] {
  const ofKind = kinds ? `AND kind IN (${kinds.map(() => '?')})` : '';
  const sql = `SELECT ${STEP_COLUMNS} FROM actions WHERE session_id = ? ${ofKind} ORDER BY id DESC LIMIT ?`;
  return db.all<Step>(sql, session, ...(kinds ?? []), last).sort((a, b) => a.time - b.time || a.id - b.id);
}
