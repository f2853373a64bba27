import { choice } from '../config/setting.ts';

export const searchSettings = {
  'search.mode': choice(
    ['auto', 'keyword', 'semantic', 'hybrid'],
    'Default mode; auto is hybrid once a model is ready',
  ),
};
