import { resolvePath } from '../../base/environment.ts';
import type { App } from '../../store/app.ts';
import { guessTraits } from './catalogue.ts';
import type { Embedder } from './embedder.ts';
import { locateModel, type ModelSource, readManifest } from './model-files.ts';
import { choosePrefixes } from './prefixes.ts';

/** With fewer entries than this, starting a process for each core costs more than it saves. */
export const POOL_FROM_ENTRIES = 200;

/** A model that can be used without downloading anything. Nothing heavy is loaded until `open`. */
export interface ReadyModel {
  id: string;
  open(use: 'search' | 'few' | 'many'): Promise<Embedder>;
}

export function findReadyModel(app: App, name = app.config['embedding.model']): ReadyModel | undefined {
  const url = app.config['embedding.url'];
  if (url) {
    // One name can stand for different weights on different servers.
    const id = `${name}@${URL.canParse(url) ? new URL(url).host : url}`;
    const { queryPrefix = '', textPrefix = '' } = guessTraits(name);
    const prefixed = choosePrefixes(app, { id, queryPrefix, textPrefix });
    return {
      id: prefixed.id,
      open: async (use) =>
        (await import('./endpoint-embedder.ts')).openEndpointEmbedder(
          app.env,
          { ...prefixed, url, model: name, keyVariable: app.config['embedding.key_variable'] },
          use === 'search' ? 'search' : 'bulk',
        ),
    };
  }
  const { folder } = findSource(app, name);
  const prepared = readManifest(folder);
  if (!prepared) return undefined;
  const manifest = { ...prepared, ...choosePrefixes(app, prepared) };
  return {
    id: manifest.id,
    async open(use) {
      // fastembed spreads its work over the cores by itself, so it needs no pool.
      if (manifest.fastembed) return (await import('./fastembed.ts')).openFastembedEmbedder(folder, manifest);
      if (use === 'many') return (await import('./pool.ts')).openPool(folder, manifest);
      return (await import('./local-embedder.ts')).openLocalEmbedder(folder, manifest);
    },
  };
}

export function findSource(app: App, name: string): ModelSource {
  return locateModel(app.paths.models, name.startsWith('~') ? resolvePath(app.env, name) : name);
}
