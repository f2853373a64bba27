import { hashQuickly } from '../../base/hash.ts';
import type { App } from '../../store/app.ts';
import { readSpace } from '../../store/vectors/vector-store.ts';

/** A model's id, with the prefixes that the vectors of that id are made with. */
export interface Prefixed {
  id: string;
  queryPrefix: string;
  textPrefix: string;
}

const NOMIC = { queryPrefix: 'search_query: ', textPrefix: 'search_document: ' };

/** Applies the settings. Another prefix for stored texts gives other vectors, and so another id. */
export function choosePrefixes({ config, db }: App, model: Prefixed): Prefixed {
  // Release 0.1 gave nomic no prefixes, and a store that it filled goes on without them.
  const trained = /nomic-embed-text/i.test(model.id) && readSpace(db)?.model !== model.id ? NOMIC : model;
  const choose = (setting: string, auto: string): string => (setting === 'auto' ? auto : setting);
  const textPrefix = choose(config['embedding.text_prefix'], trained.textPrefix);
  return {
    id: textPrefix === model.textPrefix ? model.id : `${model.id}+${(hashQuickly(textPrefix) >>> 0).toString(16)}`,
    queryPrefix: choose(config['embedding.query_prefix'], trained.queryPrefix),
    textPrefix,
  };
}
