import type { ModelStatus, WantedModel } from '../../protocol/models';
import { formatBytes } from '../../disk/files';
import { confirm } from '../notifications';
import { describeProgress, withProgressBar } from '../progress';
import type { JobOptions } from '../services';

type Install = (model: WantedModel, options: JobOptions) => Promise<unknown>;

/** Says how much is to be downloaded and, if the user agrees, installs the models under one progress bar. */
export async function downloadWithConsent(missing: ModelStatus[], install: Install): Promise<void> {
  const total = missing.reduce((sum, { bytesToDownload }) => sum + (bytesToDownload ?? 0), 0);
  const known = missing.every(({ bytesToDownload }) => bytesToDownload !== undefined);
  const sizes = missing.map(
    ({ name, bytesToDownload }) =>
      `${name} (${bytesToDownload === undefined ? 'size not known' : formatBytes(bytesToDownload)})`,
  );
  await confirm(
    'info',
    `LAPA needs to download ${known ? `${formatBytes(total)} of models` : 'models'} from Hugging Face.`,
    `${sizes.join('\n')}\n\nThis happens once. After it, LAPA works offline, and your text never leaves this machine.`,
    'Download',
  );

  await withProgressBar('LAPA', async ({ token, report }) => {
    for (const [index, { name, commit, bytesToDownload }] of missing.entries()) {
      const later = missing.slice(index + 1).reduce((sum, model) => sum + (model.bytesToDownload ?? 0), 0);
      await install({ name, commit }, {
        token,
        onEvent: (event) => {
          if (event.type !== 'progress') return;
          const left = event.total ? event.total - (event.done ?? 0) : (bytesToDownload ?? 0);
          report(describeProgress(event), known ? 1 - (left + later) / total : undefined);
        },
      });
    }
  });
}
