export const SYNC_TABLES = '';
