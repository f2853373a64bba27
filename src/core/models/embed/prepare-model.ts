import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { basename, join } from 'node:path';
import type { Environment } from '../../base/environment.ts';
import { AmlError } from '../../base/errors.ts';
import { renamePath } from '../../base/files/in-use.ts';
import { removeTree } from '../../base/files/remove.ts';
import { type JsonObject, parseObject } from '../../base/json.ts';
import { takeLock } from '../../store/db/lock.ts';
import { downloadWithFastembed, FASTEMBED_CONFIGS, FASTEMBED_WEIGHTS } from './fastembed.ts';
import { type DownloadListener, downloadModel, ONNX_FILES, POOLING_FILE, SAFETENSORS_FILE } from './hub.ts';
import {
  GRAPH_FILE,
  MANIFEST_FILE,
  MANIFEST_FORMAT,
  type Manifest,
  type ModelSource,
  readManifest,
} from './model-files.ts';
import { canConvert, convertToOnnx } from './onnx/convert.ts';
import { lowerIrVersion } from './onnx/ir-version.ts';
import { writeTokenizer } from './tokenizer.ts';

/**
 * A text is cut off after this many tokens, twice the size of a chunk. That bounds the cost of a long query, or of text
 * that tokenises badly.
 */
const MAX_TOKENS = 256;
const LOCK_WAIT_MS = 10 * 60_000;

/** Makes a model ready to load, downloading it if need be. Its folder appears whole or not at all. */
export async function prepareModel(
  env: Environment,
  source: ModelSource,
  onProgress: DownloadListener,
): Promise<Manifest> {
  return (
    findCurrent(source) ??
    whileLocked(source, async () => {
      const madeMeanwhile = findCurrent(source);
      if (madeMeanwhile) return madeMeanwhile;
      if ('path' in source) return build(source, source.path);
      const downloads = `${source.folder}.download`;
      // A hub download that fails is kept, to be resumed. fastembed cannot resume, so its remains are removed.
      if ('repository' in source) await downloadModel(env, source.repository, downloads, onProgress);
      try {
        const from = 'fastembed' in source ? await downloadWithFastembed(source.fastembed, downloads) : downloads;
        return await build(source, from);
      } finally {
        removeTree(downloads);
      }
    })
  );
}

/** Returns the prepared model's manifest, unless the folder that it was made from has changed since. */
function findCurrent(source: ModelSource): Manifest | undefined {
  const manifest = readManifest(source.folder);
  const changed = 'path' in source && fs.existsSync(source.path) && manifest?.stamp !== stampFolder(source.path);
  return changed ? undefined : manifest;
}

/** Runs `work` under a lock beside the model, since several stores can share a models folder. */
async function whileLocked<Result>(source: ModelSource, work: () => Promise<Result>): Promise<Result> {
  fs.mkdirSync(join(source.folder, '..'), { recursive: true, mode: 0o700 });
  const release = takeLock(`${source.folder}.lock`, LOCK_WAIT_MS);
  if (!release) throw new AmlError(`Another aml is still fetching ${source.name}.`, 'Try again later.');
  try {
    return await work();
  } finally {
    release();
  }
}

/** Turns the model's files in `from` into the prepared folder that the embedders load. */
async function build(source: ModelSource, from: string): Promise<Manifest> {
  const config = readJson(from, 'config.json');
  const tokenizer = readJson(from, 'tokenizer.json');
  if (/ForSequenceClassification/.test(String(config.architectures))) {
    throw new AmlError(`${source.name} is a classifier or reranker, not an embedding model.`, 'See: aml embed --help');
  }
  const weights = [...(canConvert(from) ? [SAFETENSORS_FILE] : []), ...ONNX_FILES, FASTEMBED_WEIGHTS].find((name) =>
    fs.existsSync(join(from, name)),
  );
  if (!weights) {
    throw new AmlError(
      `${from} holds no weights that aml can use.`,
      'It needs a model.onnx, or the model.safetensors of a BERT or XLM-RoBERTa model.',
    );
  }
  const fastembed = 'fastembed' in source ? source.fastembed : weights === FASTEMBED_WEIGHTS ? 'custom' : undefined;
  const pooling = fastembed ? 'cls' : (readPooling(from) ?? source.pooling ?? 'mean');
  const target = `${source.folder}.building`;
  removeTree(target);
  fs.mkdirSync(target);
  try {
    if (weights === SAFETENSORS_FILE) convertToOnnx(from, target, pooling);
    else copyOnnx(join(from, weights), target);
    writeTokenizer(tokenizer, target);
    for (const name of fastembed ? FASTEMBED_CONFIGS : []) {
      fs.writeFileSync(join(target, name), JSON.stringify(readJson(from, name)));
    }
    const manifest: Manifest = {
      format: MANIFEST_FORMAT,
      id: `${source.name}@${await hashFile(join(from, weights), pooling)}`,
      pooling,
      queryPrefix: source.queryPrefix ?? '',
      textPrefix: source.textPrefix ?? '',
      maxTokens: Math.min(MAX_TOKENS, Number(config.max_position_embeddings ?? Number.POSITIVE_INFINITY) - 2),
      converted: weights === SAFETENSORS_FILE,
      fastembed,
      files: Object.fromEntries(fs.readdirSync(target).map((name) => [name, fs.statSync(join(target, name)).size])),
      stamp: 'path' in source ? stampFolder(from) : undefined,
    };
    fs.writeFileSync(join(target, MANIFEST_FILE), JSON.stringify(manifest, null, 2));
    removeTree(source.folder);
    renamePath(target, source.folder);
    return manifest;
  } finally {
    removeTree(target);
  }
}

function readJson(folder: string, name: string): JsonObject {
  const file = join(folder, name);
  const json = fs.existsSync(file) ? parseObject(fs.readFileSync(file, 'utf8')) : undefined;
  if (json) return json;
  throw new AmlError(
    `${file} is missing or is not JSON.`,
    `A model needs config.json, tokenizer.json, and model.safetensors or model.onnx; with ${FASTEMBED_WEIGHTS}, also tokenizer_config.json and special_tokens_map.json.`,
  );
}

function readPooling(folder: string): Manifest['pooling'] | undefined {
  if (!fs.existsSync(join(folder, POOLING_FILE))) return undefined;
  return readJson(folder, POOLING_FILE).pooling_mode_cls_token ? 'cls' : 'mean';
}

function copyOnnx(file: string, target: string): void {
  fs.copyFileSync(file, join(target, GRAPH_FILE));
  // The copy has the original's mode, which may be read-only.
  fs.chmodSync(join(target, GRAPH_FILE), 0o644);
  lowerIrVersion(join(target, GRAPH_FILE));
  // A large export keeps its weights in a second file, which the graph refers to by name.
  if (fs.existsSync(`${file}_data`)) fs.copyFileSync(`${file}_data`, join(target, `${basename(file)}_data`));
}

/** Returns the sizes and times of a model's files, which tell whether the user has changed the folder. */
function stampFolder(folder: string): string {
  // fastembed's weights count only where they exist, so that the stamps written by release 0.1 still match.
  const optional = fs.existsSync(join(folder, FASTEMBED_WEIGHTS)) ? [FASTEMBED_WEIGHTS] : [];
  const stats = ['tokenizer.json', POOLING_FILE, SAFETENSORS_FILE, ...ONNX_FILES, ...optional].map((name) =>
    fs.statSync(join(folder, name), { throwIfNoEntry: false }),
  );
  return stats.map((stat) => (stat ? `${stat.size}:${stat.mtimeMs}` : '')).join();
}

async function hashFile(file: string, salt: string): Promise<string> {
  const hash = createHash('sha256').update(salt);
  for await (const piece of fs.createReadStream(file)) hash.update(piece);
  return hash.digest('hex').slice(0, 12);
}
