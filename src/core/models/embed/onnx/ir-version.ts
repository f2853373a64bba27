import { closeSync, openSync, readSync, writeSync } from 'node:fs';

/** The highest version of the file format that aml's ONNX runtime accepts. */
const HIGHEST_IR_VERSION = 9;
/** The protobuf tag of `ir_version`, with which an exporter starts the file. */
const IR_VERSION_TAG = 0x08;

/**
 * Exporters stamp their newest version on a file whether or not it needs it, and the runtime refuses by the stamp alone.
 * A file that does use a newer type or operator still fails to load, with that one's name.
 */
export function lowerIrVersion(file: string): void {
  const descriptor = openSync(file, 'r+');
  try {
    const head = Buffer.alloc(2);
    readSync(descriptor, head);
    if (head[0] === IR_VERSION_TAG && head.readInt8(1) > HIGHEST_IR_VERSION)
      writeSync(descriptor, Buffer.of(HIGHEST_IR_VERSION), 0, 1, 1);
  } finally {
    closeSync(descriptor);
  }
}
