import { DEFAULT_BACKBONE, JUDGE_MODEL } from '../protocol/models';

export const MODEL_FILES = ['config.json', 'tokenizer.json', 'model.safetensors'] as const;

export interface HubFile {
  name: (typeof MODEL_FILES)[number];
  bytes: number;
  /** As the hub names content: a SHA-256 for a large file, and git's SHA-1 for a small one. */
  hash: string;
}

/** A model at one commit. */
export interface Revision {
  commit: string;
  files: HubFile[];
}

export const PINNED_MODELS = new Map<string, { commit: string; files?: HubFile[] }>([
  [DEFAULT_BACKBONE, {
    commit: '7bcac572ce56db69c1ea7c8af255c5d7c9672fc2',
    files: files(
      [1404, 'd41e16cd4cd58621695da4f94132f516d07251af'],
      [2424064, 'fc669fbad1a6a82119ca3e1fa75db33ee22ca47d'],
      [990345061, '1dfb70afdcedceb9f9fae2f9b68e004ad934361fb35b9b2bd50b45ea90790fc8'],
    ),
  }],
  ['facebook/bart-base', {
    commit: 'aadd2ab0ae0c8268c7c9693540e9904811f36177',
    files: files(
      [1716, '7c84a2e277097ae01ff7ecc03d977a930b713058'],
      [1355863, 'ad0bcbeb288f0d1373d88e0762e66357f55b8311'],
      [557709915, '1bd3ac8e5b3ac71c77cf18fbcd8b113e0bfceced94c5cfbbb9a2b4bb4781190b'],
    ),
  }],
  [JUDGE_MODEL, {
    commit: 'b95119ce93d3e065de6214e38cd4a97b0f2f2c6d',
    files: files(
      [875, 'f3d2c8b047a34c20737866987ba16ea6114c7b53'],
      [1356048, '8df0092a08e1d459f60ec541e08cd35a16362bfe'],
      [328499560, 'ec9c5b6a08b60d7a01b465c7ed44b496244dfd1bed3274c95875a74cea89ab35'],
    ),
  }],
  // Its main branch has no safetensors. The sizes and hashes come from the hub.
  ['facebook/bart-large', { commit: '4422181a85458e2acc57a4c1f845b9dfd60bd411' }],
]);

function files(...contents: [bytes: number, hash: string][]): HubFile[] {
  return contents.map(([bytes, hash], index) => ({ name: MODEL_FILES[index], bytes, hash }));
}
