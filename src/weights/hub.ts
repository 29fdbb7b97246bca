import { existsSync, mkdirSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { LapaError } from '../protocol/errors';
import type { ModelStatus, WantedModel } from '../protocol/models';
import { cachedCommits, isCommit, snapshotFolder } from './cache';
import { bytesLeft, download, type DownloadOptions, missingFiles, withRetries } from './download';
import { assetsCache, isOffline, standInFolder } from './environment';
import { fileSize, writing } from '../disk/files';
import { fingerprint } from './localModel';
import { MODEL_FILES, PINNED_MODELS, type Revision } from './pinned';
import { downloadError, folderSource } from './source';

export interface ModelFiles {
  /** The hub name, or a local folder's absolute path. */
  name: string;
  /** For a local folder, a fingerprint of its content. */
  commit: string;
  /** Holds `config.json`, `tokenizer.json` and `model.safetensors`. */
  folder: string;
}

export interface ResolveOptions extends DownloadOptions {
  /** Defaults to the pinned commit, else to the one in the cache, else to the main branch. */
  commit?: string;
  /** The folder against which a relative path resolves. */
  base?: string;
}

const HUB_NAME = /^(\w[\w.-]*\/)?\w[\w.-]*$/;

/** Finds a model's files, and downloads those that are missing. An installed model needs no network. */
export async function resolveModel(nameOrFolder: string, options: ResolveOptions = {}): Promise<ModelFiles> {
  const local = localModel(nameOrFolder, options.base);
  if (local) {
    const commit = fingerprint(local.folder);
    if (options.commit && options.commit !== commit) {
      throw new LapaError('adapter', `The model in ${local.folder} is not the one that the adapter was trained on.`);
    }
    return { ...local, commit };
  }
  const name = nameOrFolder;
  if (options.commit && !isCommit(options.commit)) throw downloadError(name, 'its commit is not 40 hexadecimal digits');
  const commit = installedCommit(name, options.commit) ?? (await install(name, options));
  return { name, commit, folder: snapshotFolder(name, commit) };
}

/** Reads only the disk. */
export function statusOf({ name, commit }: WantedModel, base?: string): ModelStatus {
  const local = localModel(name, base);
  if (local) return { name, commit, installed: isComplete(local.folder), bytesToDownload: 0 };
  if (installedCommit(name, commit)) return { name, commit, installed: true, bytesToDownload: 0 };
  const pinned = pinnedRevision(name, commit);
  return { name, commit, installed: false, bytesToDownload: pinned && bytesLeft(name, pinned) };
}

/** An existing folder for files derived from the model, which LAPA may remove at any time. */
export function preparedFolder(model: ModelFiles): string {
  const folder = join(assetsCache(), `${basename(model.name)}-${model.commit}`);
  writing(folder, () => mkdirSync(folder, { recursive: true }));
  return folder;
}

function localModel(name: string, base = '.'): Omit<ModelFiles, 'commit'> | undefined {
  // A folder in the workspace must not be able to pose as a pinned model.
  if (pinnedRevision(name)) return undefined;
  const folder = resolve(base, name);
  if (!HUB_NAME.test(name) || existsSync(join(folder, 'config.json'))) return { name: folder, folder };
  // With no hash to check, there is nothing to gain from copying the files.
  const standIn = standInFolder();
  return standIn && !installedCommit(name) ? { name, folder: join(standIn, name) } : undefined;
}

function pinnedRevision(name: string, wanted?: string): Revision | undefined {
  const { commit, files } = PINNED_MODELS.get(name) ?? {};
  return commit && files && (wanted ?? commit) === commit ? { commit, files } : undefined;
}

function installedCommit(name: string, wanted = PINNED_MODELS.get(name)?.commit): string | undefined {
  const pinned = pinnedRevision(name, wanted);
  if (pinned) return missingFiles(name, pinned).length === 0 ? pinned.commit : undefined;
  return (wanted ? [wanted] : cachedCommits(name)).find((commit) => isComplete(snapshotFolder(name, commit)));
}

function isComplete(folder: string): boolean {
  return MODEL_FILES.every((file) => fileSize(join(folder, file)) > 0);
}

async function install(name: string, options: ResolveOptions): Promise<string> {
  const { signal, commit = PINNED_MODELS.get(name)?.commit } = options;
  const pinned = pinnedRevision(name, commit);
  const standIn = standInFolder();
  if (standIn) {
    if (!pinned) throw downloadError(name, `the folder in HF_ENDPOINT cannot supply commit ${commit}`);
    await download(name, pinned, folderSource(name, standIn), options);
    return pinned.commit;
  }
  if (isOffline()) throw downloadError(name, 'it is not in the cache, and HF_HUB_OFFLINE is set');

  const { HubServer } = await import('./hubServer');
  const source = new HubServer(name, signal);
  try {
    const revision = pinned ?? (await withRetries({ name, source, signal }, () => source.describe(commit)));
    await download(name, revision, source, options);
    return revision.commit;
  } finally {
    await source.close();
  }
}
