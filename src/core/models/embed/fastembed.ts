// fastembed downloads and runs the models of its own catalogue, and runs folders in its layout. Other models do not go
// through it, because it always pools the first token and pads every text to the full length.
import { dirname, join } from 'node:path';
import type * as Fastembed from 'fastembed';
import { DEFAULT_MODEL } from '../../base/config/settings.ts';
import { AmlError } from '../../base/errors.ts';
import { describeNetworkError } from '../../base/network.ts';
import type { Embedder } from './embedder.ts';
import { addPrefix, failToLoad, GRAPH_FILE, type Manifest } from './model-files.ts';
import { checkRuntime } from './runtime.ts';

type CatalogueModel = Exclude<Fastembed.EmbeddingModel, Fastembed.EmbeddingModel.CUSTOM>;

/** The name of the weights by which a folder in fastembed's layout is recognised. */
export const FASTEMBED_WEIGHTS = 'model_optimized.onnx';
/** The files that fastembed reads besides the weights and tokenizer.json. */
export const FASTEMBED_CONFIGS = ['config.json', 'tokenizer_config.json', 'special_tokens_map.json'];

/** Has fastembed download a model of its catalogue into `cacheDir`, and returns the model's folder there. */
export async function downloadWithFastembed(name: string, cacheDir: string): Promise<string> {
  const { FlagEmbedding } = await loadFastembed();
  try {
    await FlagEmbedding.init({ model: name as CatalogueModel, cacheDir, showDownloadProgress: false });
    return join(cacheDir, name);
  } catch (cause) {
    throw new AmlError(
      `fastembed cannot download ${name}: ${describeNetworkError(cause)}.`,
      `It uses no mirror or proxy. Try again, give a folder with --model, or run: aml embed --model ${DEFAULT_MODEL}`,
      { cause },
    );
  }
}

/** Runs a prepared model with fastembed, which finds the files in place and so downloads nothing. */
export async function openFastembedEmbedder(folder: string, manifest: Manifest): Promise<Embedder> {
  const { FlagEmbedding, EmbeddingModel } = await loadFastembed();
  const common = { modelName: GRAPH_FILE, maxLength: manifest.maxTokens };
  const model = await (manifest.fastembed === EmbeddingModel.CUSTOM
    ? FlagEmbedding.init({ ...common, model: EmbeddingModel.CUSTOM, modelAbsoluteDirPath: folder })
    : FlagEmbedding.init({ ...common, model: manifest.fastembed as CatalogueModel, cacheDir: dirname(folder) })
  ).catch((cause) => failToLoad(folder, cause));
  return {
    id: manifest.id,
    // fastembed offers no way to release a model.
    close: async () => {},
    async embed(texts, purpose) {
      const vectors: Float32Array[] = [];
      // In batches of one, a quantised model gives a text the same vector whichever texts came with it.
      for await (const batch of model.embed(addPrefix(manifest, texts, purpose), 1)) {
        vectors.push(...batch.map((vector) => new Float32Array(vector)));
      }
      return vectors;
    },
  };
}

/** fastembed is bundled, so that it runs on aml's versions of the native packages and not on those that it pins. */
function loadFastembed(): Promise<typeof Fastembed> {
  checkRuntime();
  return import('fastembed');
}
