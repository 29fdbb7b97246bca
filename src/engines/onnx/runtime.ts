import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import type * as Ort from 'onnxruntime-node';
import { LapaError, messageOf } from '../../protocol/errors';

export type Runtime = typeof Ort;

/** Loads the native runtime: the bundled one, or the one under `runtimePath`. */
export async function loadRuntime(runtimePath?: string): Promise<Runtime> {
  process.env.ORT_DISABLE_TELEMETRY = '1';
  try {
    const runtime = runtimePath
      ? (createRequire(join(resolve(runtimePath), 'index.js'))('onnxruntime-node') as Runtime)
      : ((await import('onnxruntime-node')).default as Runtime);
    runtime.env.logLevel = 'fatal';
    return runtime;
  } catch (error) {
    const remedy = runtimePath ? `Check the runtime path, ${runtimePath}.` : 'Reinstall LAPA for this platform.';
    const cause = messageOf(error).split('\n')[0];
    const platform = `${process.platform}-${process.arch}`;
    throw new LapaError('engine', `ONNX Runtime could not load on ${platform}: ${cause}. ${remedy}`);
  }
}

/** A runtime path that was set up for TensorFlow alone leaves this engine on the bundled runtime. */
export function onnxRuntimePath(runtimePath: string | undefined): string | undefined {
  if (!runtimePath) return undefined;
  const holds = (name: string): boolean => existsSync(join(runtimePath, 'node_modules', name));
  return holds('@tensorflow') && !holds('onnxruntime-node') ? undefined : runtimePath;
}
