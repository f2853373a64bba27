import { agentSettings } from '../agents/settings.ts';
import { consolidateSettings } from '../consolidate/settings.ts';
import { ingestSettings } from '../ingest/settings.ts';
import { searchSettings } from '../search/settings.ts';
import { syncSettings } from '../sync/settings.ts';

/** Every key of config.toml. A `*` in a key stands for a name of the user's choosing. */
export const SETTINGS = {
  ...ingestSettings,
  ...searchSettings,
  ...agentSettings,
  ...consolidateSettings,
  ...syncSettings,
};
