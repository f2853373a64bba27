export const GRAPH_TABLES = '';
