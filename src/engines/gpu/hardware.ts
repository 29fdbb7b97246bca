// What can be told about the machine's GPUs without starting a driver.
import { cpus, hostname, release } from 'node:os';
import { namesIn } from '../../weights/files';
import type { GpuProvider } from '../onnx/engine';

/** In order of preference. */
export function platformProviders(): GpuProvider[] {
  if (process.platform === 'win32') return ['webgpu', 'dml'];
  return process.platform === 'linux' ? ['cuda', 'webgpu'] : ['webgpu'];
}

/** Linux lists its GPUs as files: those of any vendor, of NVIDIA's driver, and of WSL. */
function deviceFiles(): string[] {
  if (process.platform !== 'linux') return [];
  return [...namesIn('/dev/dri'), ...namesIn('/dev')].filter((name) => /^(renderD\d+|nvidia\d+|dxg)$/.test(name));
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
  return [hostname(), release(), cpus()[0]?.model, deviceFiles(), chosenVulkanDriver(), process.env.CUDA_VISIBLE_DEVICES];
}
