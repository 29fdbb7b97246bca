// What can be told about the machine's GPUs without starting a driver.
import { existsSync } from 'node:fs';
import { cpus, hostname, release } from 'node:os';
import type { GpuProvider } from '../onnx/engine';

/** In order of preference. */
export function platformProviders(): GpuProvider[] {
  if (process.platform === 'win32') return ['webgpu', 'dml'];
  return process.platform === 'linux' ? ['cuda', 'webgpu'] : ['webgpu'];
}

/** Linux shows its GPUs as files: those of NVIDIA's driver, of WSL, and of any vendor. */
function deviceFiles(): string[] {
  const renderers = Array.from({ length: 16 }, (_, index) => `/dev/dri/renderD${128 + index}`);
  return ['/dev/nvidiactl', '/dev/dxg', ...renderers].filter(existsSync);
}

export function mayHaveGpu(): boolean {
  return process.platform !== 'linux' || deviceFiles().length > 0;
}

/** A driver that the user has named, which may be a software one. */
export function chosenVulkanDriver(): string | undefined {
  return process.env.VK_DRIVER_FILES || process.env.VK_ICD_FILENAMES || undefined;
}

/** Changes when a trial's result might. The host is part of it, since machines can share a home folder. */
export function machineIdentity(): unknown[] {
  const gpus = [deviceFiles(), chosenVulkanDriver(), process.env.CUDA_VISIBLE_DEVICES];
  return [hostname(), release(), cpus()[0]?.model, ...gpus];
}
