import { AGENT_TABLES } from './schema/agents.ts';
import { CONSOLIDATION_TABLES } from './schema/consolidation.ts';
import { EXCHANGE_TABLES } from './schema/exchange.ts';
import { HISTORY_TABLES } from './schema/history.ts';
import { MEMORY_TABLES } from './schema/memories.ts';
import { PROJECT_TABLES } from './schema/projects.ts';
import { SYNC_TABLES } from './schema/sync.ts';
import { TEXT_INDEX_TABLES } from './schema/text-index.ts';
import { VECTOR_TABLES } from './schema/vectors.ts';

/**
 * Migration n takes a store from format n - 1 to n. A released one is never edited, and neither is
 * schema/, which is the first: append another. Times are milliseconds since 1970.
 */
export const MIGRATIONS: readonly string[] = [
  [
    PROJECT_TABLES,
    MEMORY_TABLES,
    HISTORY_TABLES,
    TEXT_INDEX_TABLES,
    VECTOR_TABLES,
    AGENT_TABLES,
    CONSOLIDATION_TABLES,
    EXCHANGE_TABLES,
    SYNC_TABLES,
  ].join('\n'),
];
