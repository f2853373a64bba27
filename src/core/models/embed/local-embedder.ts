import { join } from 'node:path';
import type { InferenceSession, Tensor } from 'onnxruntime-common';
import { AmlError } from '../../base/errors.ts';
import { toUnitLength } from '../../store/vectors/math.ts';
import type { Embedder } from './embedder.ts';
import { addPrefix, failToLoad, GRAPH_FILE, type Manifest } from './model-files.ts';
import { loadOnnx } from './runtime.ts';
import { openTokenizer } from './tokenizer.ts';

/**
 * Runs a prepared model directly on the ONNX runtime.
 * Texts run one at a time: on a CPU that is as fast as a batch and needs no padding, and a quantised model then gives
 * a text the same vector whichever texts came with it.
 */
export async function openLocalEmbedder(folder: string, manifest: Manifest): Promise<Embedder> {
  const { InferenceSession, Tensor } = loadOnnx();
  const tokenize = openTokenizer(folder, manifest.maxTokens);
  const session: InferenceSession = await InferenceSession.create(join(folder, GRAPH_FILE), {
    graphOptimizationLevel: manifest.converted ? 'disabled' : 'all',
    // More threads would spin against whatever else is running, and `aml embed` starts a process for each core.
    intraOpNumThreads: 1,
    logSeverityLevel: 4,
  }).catch((cause) => failToLoad(folder, cause));

  async function embedTokens(ids: number[]): Promise<Float32Array> {
    const toTensor = (values: BigInt64Array): Tensor => new Tensor('int64', values, [1, ids.length]);
    const outputs = await session.run({
      input_ids: toTensor(BigInt64Array.from(ids, BigInt)),
      attention_mask: toTensor(new BigInt64Array(ids.length).fill(1n)),
      token_type_ids: toTensor(new BigInt64Array(ids.length)),
    });
    const states = outputs.last_hidden_state ?? outputs.token_embeddings ?? Object.values(outputs)[0];
    if (!states || 'logits' in outputs) {
      throw new AmlError(`${manifest.id} is not an embedding model.`, 'Choose another: aml embed --model NAME');
    }
    return toUnitLength(pool(states, manifest.pooling));
  }

  return {
    id: manifest.id,
    close: () => session.release(),
    async embed(texts, purpose) {
      const vectors: Float32Array[] = [];
      for (const ids of await tokenize(addPrefix(manifest, texts, purpose))) vectors.push(await embedTokens(ids));
      return vectors;
    },
  };
}

/** Reduces the tokens' vectors to one: the first, or their sum, which equals the mean once it is normalised. */
function pool(states: Tensor, pooling: Manifest['pooling']): Float32Array {
  const values = states.data as Float32Array;
  const width = states.dims.at(-1) as number;
  const vector = values.slice(0, width);
  if (pooling === 'cls') return vector;
  for (let index = width; index < values.length; index++) {
    (vector[index % width] as number) += values[index] as number;
  }
  return vector;
}
