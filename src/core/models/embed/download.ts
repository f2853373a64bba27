import { createHash } from 'node:crypto';
import { createReadStream, mkdirSync, statSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import { AmlError, errorCode } from '../../base/errors.ts';
import { renamePath } from '../../base/files/in-use.ts';
import { removeFile } from '../../base/files/remove.ts';
import { describeNetworkError, type HttpClient, showUrl } from '../../base/network.ts';

export interface Download {
  url: string;
  file: string;
  headers: Record<string, string>;
  onProgress(bytes: number, total: number): void;
}

interface Expected {
  size?: number;
  /** The hub states a SHA-256 for a large file, and git's blob hash for a small one. */
  hash?: string;
}

/** The hub could not give a file, which a mirror of it might. */
export class DownloadError extends AmlError {}

const MAX_REDIRECTS = 5;
const ATTEMPTS_WITHOUT_PROGRESS = 2;
const HINT =
  'Run aml embed again to resume. HF_ENDPOINT names a mirror, HTTPS_PROXY a proxy, and --model takes a folder.';

/**
 * Downloads a hub file, resuming an earlier attempt, and returns false if the hub has no such file. `file` appears only
 * when it is whole and verified.
 */
export async function downloadFile(client: HttpClient, download: Download): Promise<boolean> {
  const { url, file } = download;
  const partial = `${file}.partial`;
  try {
    const expected = await describeFile(client, download);
    if (!expected) return false;
    if (expected.hash && (await matches(file, expected))) return true;
    mkdirSync(dirname(file), { recursive: true });
    // A partial file is resumed only under a hash, since nothing else would reveal that it came from another version.
    if (!expected.hash || sizeOf(partial) > (expected.size ?? 0)) removeFile(partial);
    if (!(await fetchPatiently(client, download, partial, expected))) return false;
    if (!(await matches(partial, expected))) {
      removeFile(partial);
      throw new Error('what arrived does not match its checksum or size');
    }
    renamePath(partial, file);
    return true;
  } catch (error) {
    if (error instanceof AmlError) throw error;
    const message = `Cannot download ${basename(file)} from ${showUrl(url)}: ${describeNetworkError(error)}.`;
    throw new DownloadError(message, HINT, { cause: error });
  }
}

/**
 * Asks for a file's size and hash. Redirects are followed by hand, because the hub states a large file's hash on its
 * redirect to storage.
 */
async function describeFile(client: HttpClient, { url, headers }: Download): Promise<Expected | undefined> {
  let address = new URL(url);
  for (let hops = 0; hops <= MAX_REDIRECTS; hops++) {
    const sent = { ...(address.origin === new URL(url).origin && headers), 'accept-encoding': 'identity' };
    const response = await client.fetch(address.href, { method: 'HEAD', redirect: 'manual', headers: sent });
    const header = (name: string) => response.headers.get(name) ?? undefined;
    const location = header('location');
    if (response.status === 404) return undefined;
    // The hub answers a mistyped name as it does a private model.
    if (response.status === 401) {
      throw new AmlError(
        `The hub has no public model at ${showUrl(url)} (it answered 401).`,
        'Check the model’s name. For a private or gated one, set HF_TOKEN.',
      );
    }
    // A plain file server may not answer HEAD.
    if (response.status === 405 || response.status === 501) return {};
    if (response.status >= 400) throw new Error(`the server answered ${response.status}`);
    if (location && !header('x-linked-etag')) {
      address = new URL(location, address);
      continue;
    }
    const size = header('x-linked-size') ?? (location ? undefined : header('content-length'));
    const hash = /^(?:W\/)?"?([\da-f]{64}|[\da-f]{40})"?$/.exec(header('x-linked-etag') ?? header('etag') ?? '')?.[1];
    return { size: Number(size) || undefined, hash };
  }
  throw new Error('it redirects in a circle');
}

/** Downloads the rest of a file, and tries again for as long as each attempt gets further. */
async function fetchPatiently(client: HttpClient, download: Download, partial: string, expected: Expected) {
  for (let failures = 0, furthest = sizeOf(partial); sizeOf(partial) !== expected.size; ) {
    try {
      return await fetchRest(client, download, partial, expected);
    } catch (error) {
      failures = sizeOf(partial) > furthest ? 0 : failures + 1;
      furthest = Math.max(furthest, sizeOf(partial));
      const stalled = error instanceof Error && /TIMEOUT/.test(errorCode(error.cause));
      if (failures >= ATTEMPTS_WITHOUT_PROGRESS || (stalled && failures > 0)) throw error;
    }
  }
  return true;
}

async function fetchRest(
  client: HttpClient,
  download: Download,
  partial: string,
  expected: Expected,
): Promise<boolean> {
  const start = sizeOf(partial);
  const headers = {
    ...download.headers,
    'accept-encoding': 'identity',
    ...(start > 0 && { range: `bytes=${start}-` }),
  };
  const response = await client.fetch(download.url, { headers });
  if (response.status === 404) return false;
  if (!response.ok || !response.body) throw new Error(`the server answered ${response.status}`);
  // A server that ignores the range starts again from the first byte.
  let bytes = response.status === 206 ? start : 0;
  const total = expected.size ?? bytes + Number(response.headers.get('content-length'));
  const output = await open(partial, bytes > 0 ? 'a' : 'w');
  try {
    for await (const piece of response.body) {
      await output.appendFile(piece);
      bytes += piece.length;
      download.onProgress(bytes, total);
    }
  } finally {
    await output.close();
  }
  if (bytes < total) throw new Error('the connection was cut off');
  return true;
}

async function matches(file: string, { size, hash }: Expected): Promise<boolean> {
  if (sizeOf(file) === 0 || (size !== undefined && sizeOf(file) !== size)) return false;
  if (!hash) return true;
  const digest = hash.length === 64 ? createHash('sha256') : createHash('sha1').update(`blob ${sizeOf(file)}\0`);
  for await (const piece of createReadStream(file)) digest.update(piece);
  return digest.digest('hex') === hash;
}

function sizeOf(file: string): number {
  return statSync(file, { throwIfNoEntry: false })?.size ?? 0;
}
