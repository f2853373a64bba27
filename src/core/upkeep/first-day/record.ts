// What `setup` has changed, so that `--undo` takes out just that, and nothing that the person set up themselves.
import { findAgent } from '../../agents/agents.ts';
import { applyChanges, planChanges } from '../../agents/set-up/install.ts';
import { writeSetting } from '../../base/config/edit-config.ts';
import type { App } from '../../store/app.ts';
import { readValue, writeValue } from '../../store/db/key-values.ts';
import { isStoreEmpty } from '../../store/housekeeping/stats.ts';
import { removeSchedule } from '../schedule/schedule.ts';

const KEY = 'setup.changes';

export interface SetupChange {
  step: 'writer' | 'install' | 'schedule';
  agent?: string;
}

export function isFirstRun(app: App): boolean {
  return isStoreEmpty(app) && readValue(app.db, KEY) === undefined;
}

export function listSetupChanges({ db }: App): SetupChange[] {
  return readValue<SetupChange[]>(db, KEY) ?? [];
}

/** Call it before making the change, so that one which is interrupted can be taken back too. */
export function recordSetup(app: App, change?: SetupChange): void {
  writeValue(app.db, KEY, change ? [...listOthers(app, change), change] : listSetupChanges(app));
}

export async function takeBack(app: App, change: SetupChange): Promise<void> {
  const agent = findAgent(change.agent ?? '');
  if (change.step === 'schedule') await removeSchedule(app);
  if (change.step === 'install' && agent) applyChanges(app, agent, planChanges(app, agent, 'uninstall'));
  if (change.step === 'writer' && app.config['llm.agent'] === change.agent)
    writeSetting(app.paths.config, 'llm.agent', undefined);
  forgetSetup(app, change);
}

export function forgetSetup(app: App, change: SetupChange): void {
  writeValue(app.db, KEY, listOthers(app, change));
}

function listOthers(app: App, { step, agent }: SetupChange): SetupChange[] {
  return listSetupChanges(app).filter((other) => other.step !== step || other.agent !== agent);
}
