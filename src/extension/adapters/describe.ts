import type { AdapterEntry } from '../../protocol/adapters';
import { plural } from '../../protocol/format';

const SHIPPED: Record<string, string> = {
  general: 'Any text',
  plain: 'Plain language',
  formal: 'Formal tone',
  concise: 'Fewer words',
};
const SCORE_NAMES = { loss: 'loss', ibleu: 'iBLEU', bleu4: 'BLEU', selfBleu: 'self-BLEU', copyRate: '% copies' };

/** A few words to stand beside the name. */
export function summarize({ name, origin, metadata }: AdapterEntry): string {
  if (!metadata) return 'Cannot be read';
  if (origin === 'shipped') return [SHIPPED[name], 'built in'].filter(Boolean).join(' · ');
  return `${plural(metadata.data.pairs, 'pair')} · ${metadata.data.files.join(', ')}`;
}

/** What is known of an adapter, as labels with their values. */
export function facts({ metadata, problem }: AdapterEntry): [label: string, value: string][] {
  if (!metadata) return [['Problem', problem]];
  const { method, parent, backbone, data, scores, style, created } = metadata;
  const measured = Object.entries(SCORE_NAMES)
    .filter(([key]) => key in scores)
    .map(([key, label]) => `${label} ${scores[key].toFixed(key === 'loss' ? 2 : 1)}`);
  return [
    ['Origin', `${method === 'fine-tune' ? 'Fine-tuned' : 'Meta-trained'} from ${parent ?? 'nothing'}`],
    ['Data', `${plural(data.pairs, 'pair')} in ${data.files.join(', ')}`],
    ['Held out', measured.join(', ') || 'Not measured'],
    ['Strength', style.strength],
    ['Backbone', backbone.name],
    ['Made', new Date(created).toLocaleString()],
  ];
}
