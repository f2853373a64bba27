export const consolidateSettings = {};
