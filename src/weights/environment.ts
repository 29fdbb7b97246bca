// The Hugging Face variables, read as its Python library reads them.
import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

const { env } = process;

function expand(path: string): string {
  return resolve(path.replace(/^~(?=$|[\\/])/, homedir));
}

function home(): string {
  return expand(env.HF_HOME || join(env.XDG_CACHE_HOME || '~/.cache', 'huggingface'));
}

export function hubCache(): string {
  return expand(env.HF_HUB_CACHE || env.HUGGINGFACE_HUB_CACHE || join(home(), 'hub'));
}

/** LAPA's part of the place that Hugging Face sets aside for files derived from models. */
export function assetsCache(): string {
  return join(expand(env.HF_ASSETS_CACHE || join(home(), 'assets')), 'lapa');
}

export function isOffline(): boolean {
  return /^(1|on|yes|true)$/i.test(env.HF_HUB_OFFLINE ?? '');
}

export function hubEndpoint(): string {
  return (env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, '');
}

/** The folder that `HF_ENDPOINT` names in place of a server. */
export function standInFolder(): string | undefined {
  const endpoint = hubEndpoint();
  if (/^https?:\/\//i.test(endpoint)) return undefined;
  return endpoint.startsWith('file:') ? fileURLToPath(endpoint) : expand(endpoint);
}

export function hubToken(): string | undefined {
  const saved = expand(env.HF_TOKEN_PATH || join(home(), 'token'));
  return (env.HF_TOKEN || (existsSync(saved) ? readFileSync(saved, 'utf8') : '')).trim() || undefined;
}

/** How long the hub may stay silent. */
export function hubTimeoutMs(): number {
  return (Number(env.HF_HUB_DOWNLOAD_TIMEOUT) || 30) * 1000;
}
