// Loads the native packages that run local models. They are optional dependencies, and not built for every platform.
// package.json pins the ONNX runtime to 1.17.0, the last version with no install script. Later ones download CUDA on
// Linux and fail to install where they cannot; 1.21 to 1.23 abort at exit on macOS, and 1.24 drops Intel Macs.
import { createRequire } from 'node:module';
import type * as Tokenizers from '@anush008/tokenizers';
import type * as Onnx from 'onnxruntime-common';
import { AmlError } from '../../base/errors.ts';

export const loadOnnx = (): typeof Onnx => loadOptional('onnxruntime-node');
export const loadTokenizers = (): typeof Tokenizers => loadOptional('@anush008/tokenizers');

/** Throws with the reason if local models cannot run on this machine. */
export function checkRuntime(): void {
  loadOnnx();
  loadTokenizers();
}

function loadOptional<Package>(name: string): Package {
  try {
    return createRequire(import.meta.url)(name);
  } catch (cause) {
    throw new AmlError(
      `${name}, which local models need, does not load on this ${process.platform}-${process.arch} (${String(cause).split('\n')[0]}).`,
      'On macOS, Windows x64 or Linux with glibc, install aml again, with its optional dependencies. Elsewhere use an endpoint: aml config set embedding.url URL',
      { cause },
    );
  }
}
