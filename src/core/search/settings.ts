import { choice, type Setting, texts } from '../config/setting.ts';
import { embedSettings } from '../embed/settings.ts';
import { SIGNALS } from './weights.ts';

const signalsOff: Setting<string[]> = {
  ...texts(['graph'], 'Ranking signals to leave out'),
  expected: `a list of signals (${SIGNALS.join(', ')})`,
  accepts: (value) => Array.isArray(value) && value.every((name) => SIGNALS.includes(name)),
};

export const searchSettings = {
  'search.mode': choice(
    ['auto', 'keyword', 'semantic', 'hybrid'],
    'Default mode; auto is hybrid once a model is ready',
  ),
  'search.off': signalsOff,
  ...embedSettings,
};
