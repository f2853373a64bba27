import { amount, flag } from '../config/setting.ts';

export const syncSettings = {
  'sync.history': flag(false, 'Whether sync also sends and receives sessions, with their messages and actions.'),
  'sync.auto': flag(true, 'Whether consolidate ends with a sync, once a repository is set.'),
  'sync.timeout': amount(60, 'Seconds without a word from git, after which an unattended sync gives up.', 1),
};
