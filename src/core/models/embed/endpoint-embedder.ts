import type { Environment } from '../../base/environment.ts';
import { AmlError } from '../../base/errors.ts';
import { asObjects, type JsonObject } from '../../base/json.ts';
import { showUrl } from '../../base/network.ts';
import { redact } from '../../base/text/redact.ts';
import { toUnitLength } from '../../store/vectors/math.ts';
import { openEndpoint } from '../endpoint.ts';
import type { Embedder } from './embedder.ts';
import type { Prefixed } from './prefixes.ts';

export interface RemoteModel extends Prefixed {
  url: string;
  model: string;
  /** The name of the environment variable that holds the key. */
  keyVariable: string;
}

/** Some hosted services refuse a request with more texts than this. */
const TEXTS_PER_REQUEST = 10;
/** A search must not hang on a server that is down; `aml embed` can wait for one that is loading its model. */
const LIMITS = { search: { timeoutMs: 10_000, attempts: 1 }, bulk: { timeoutMs: 120_000, attempts: 6 } };

/** Embeds through an OpenAI-compatible `/v1/embeddings`, whatever the number of dimensions. */
export async function openEndpointEmbedder(
  env: Environment,
  { id, url, model, keyVariable, queryPrefix, textPrefix }: RemoteModel,
  use: keyof typeof LIMITS,
): Promise<Embedder> {
  const endpoint = await openEndpoint(env, {
    baseUrl: url,
    route: 'embeddings',
    key: env.variables[keyVariable],
    ...LIMITS[use],
    maxReplyBytes: 2 ** 25,
    redirect: 'follow',
    advice: { table: 'embedding', keySource: keyVariable, onTimeout: 'Check embedding.url, and that the server runs.' },
  });

  async function embedBatch(input: string[]): Promise<Float32Array[]> {
    const vectors = readVectors(await endpoint.post({ model, input, encoding_format: 'float' }));
    if (vectors?.length === input.length) return vectors;
    throw new AmlError(
      `The reply of ${showUrl(url)} does not hold one vector for each text.`,
      'Check embedding.url and embedding.model.',
    );
  }

  return {
    id,
    close: () => endpoint.close(),
    async embed(texts, purpose) {
      // Stored texts are redacted already, but a query is not.
      const inputs = texts.map((text) => (purpose === 'query' ? queryPrefix + redact(text) : textPrefix + text));
      const vectors: Float32Array[] = [];
      for (let start = 0; start < inputs.length; start += TEXTS_PER_REQUEST) {
        vectors.push(...(await embedBatch(inputs.slice(start, start + TEXTS_PER_REQUEST))));
      }
      return vectors;
    },
  };
}

/** Returns the reply's vectors in the order of the request, or undefined unless all are numbers and of one length. */
function readVectors(reply: JsonObject): Float32Array[] | undefined {
  const rows = asObjects(reply.data).sort((a, b) => Number(a.index ?? 0) - Number(b.index ?? 0));
  const vectors = rows.map((row) => (Array.isArray(row.embedding) ? row.embedding : []));
  const width = vectors[0]?.length;
  const valid = width && vectors.every((vector) => vector.length === width && vector.every(Number.isFinite));
  return valid ? vectors.map(toUnitLength) : undefined;
}
