import { texts } from '../config/setting.ts';

export const ingestSettings = {
  'ingest.exclude': texts([], 'Projects that are never read: folders, with all under them, or project names'),
};
