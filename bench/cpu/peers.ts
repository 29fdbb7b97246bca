import { execFileSync } from 'node:child_process';
import { copyFileSync, existsSync, readFileSync, renameSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import type { ModelFiles } from '../../src/weights/hub';
import { Contender } from '../systems/contender';

const CACHE = resolve('.cache', 'bench');
const REQUIREMENTS = join('bench', 'peers', 'requirements.txt');

/** Installs the peers into a virtual environment unless they are there, and returns its Python. */
function installPeers(): string {
  const folder = join(CACHE, 'peers');
  const onWindows = process.platform === 'win32';
  const python = join(folder, onWindows ? 'Scripts/python.exe' : 'bin/python');
  const installed = join(folder, 'requirements.txt');
  if (existsSync(installed) && readFileSync(installed).equals(readFileSync(REQUIREMENTS))) return python;
  console.error(`Installing PyTorch, transformers and CTranslate2 in ${folder}`);
  execFileSync(onWindows ? 'python' : 'python3', ['-m', 'venv', folder], { stdio: ['ignore', 2, 2] });
  execFileSync(python, ['-m', 'pip', 'install', '-q', '-r', REQUIREMENTS], { stdio: ['ignore', 2, 2] });
  copyFileSync(REQUIREMENTS, installed);
  return python;
}

export class Peers {
  constructor(
    private readonly threads: number,
    private python?: string,
  ) {}

  pyTorch({ folder }: ModelFiles): Promise<Contender> {
    return this.start('PyTorch').open({ folder, threads: this.threads });
  }

  async cTranslate2(files: ModelFiles): Promise<Contender> {
    const folder = join(CACHE, 'ctranslate2', `${basename(files.name)}-${files.commit}`);
    if (!existsSync(folder)) {
      console.error(`Converting ${files.name} for CTranslate2`);
      const converter = this.start('CTranslate2');
      await converter.call('convert', { folder: files.folder, into: `${folder}.partial` });
      await converter.close();
      renameSync(`${folder}.partial`, folder);
    }
    return this.start('CTranslate2').open({ folder, threads: this.threads });
  }

  private start(name: 'PyTorch' | 'CTranslate2'): Contender {
    return Contender.peer(name, (this.python ??= installPeers()));
  }
}
