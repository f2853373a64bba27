import type { Db } from '../store/db.ts';

/**
 * The ids of memories that the user has since corrected in their own words, and whose retirement waits in the inbox
 * because the user wrote them too. Agents should not get them meanwhile.
 */
export function listCorrectedIds(db: Db): number[] {
  return db.column<number>(
    `SELECT old.id FROM proposals, json_each(before_ids)
       JOIN memories AS old ON old.id = value JOIN memories AS new ON new.id = after_ids ->> 0
     WHERE proposals.state = 'open' AND is_correction = 1 AND new.state = 'active' AND NOT old.pinned
       AND old.updated_at <= proposals.created_at`,
  );
}
