export const VECTOR_TABLES = '';
