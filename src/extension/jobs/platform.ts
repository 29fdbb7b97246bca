import { LapaError } from '../../protocol/errors';
import type { RuntimeOptions } from '../../protocol/models';

/** Those for which a package is built. */
export const PLATFORMS = ['win32-x64', 'linux-x64', 'linux-arm64', 'darwin-arm64'];

/** A runtime of the user's own may support more. */
export function requireSupportedPlatform(
  runtime: RuntimeOptions,
  platform = `${process.platform}-${process.arch}`,
): void {
  if (runtime.runtimePath || PLATFORMS.includes(platform)) return;
  throw new LapaError(
    'engine',
    `LAPA has no engine for ${platform}. It runs on Windows x64, Linux x64 and arm64, and macOS on Apple Silicon.`,
  );
}
