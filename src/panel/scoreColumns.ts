import type { Scores } from '../protocol/comparison';
import { count, plural } from '../protocol/format';
import type { SystemScores } from '../protocol/panel';
import { NO_VALUE, score } from './format';

export const BASELINE_LABEL = 'Copy baseline';

interface ScoreColumn {
  label: string;
  meaning: string;
  value(system: SystemScores): string;
  interval?(system: SystemScores): string;
}

function scored(key: keyof Scores, label: string, meaning: string, unit = ''): ScoreColumn {
  return {
    label,
    meaning,
    value: (system) => score(system[key]) + unit,
    interval: (system) => system.intervals[key].map(score).join(' to '),
  };
}

/** The columns of a comparison's scores, on the page and in an export. */
export const SCORE_COLUMNS: ScoreColumn[] = [
  scored('ibleu', 'iBLEU', 'Closeness to your rewrites, less a penalty for copying the source. Higher is better.'),
  scored('bleu2', 'BLEU-2', 'Runs of up to two words shared with your rewrites. Higher is better.'),
  scored('bleu4', 'BLEU-4', 'Runs of up to four words shared with your rewrites. Higher is better.'),
  scored('selfBleu', 'Self-BLEU', 'Closeness to the source. Lower means that more was changed.'),
  scored('rouge1', 'ROUGE-1', 'Words shared with your rewrites. Higher is better.'),
  scored('rouge2', 'ROUGE-2', 'Word pairs shared with your rewrites. Higher is better.'),
  scored('copyRate', 'Copies', 'The share of outputs that only repeat the source.', '%'),
  {
    label: 'Meaning kept',
    meaning: 'The share of outputs that the meaning judge passes. Not measured on raw output.',
    value: ({ meaningKept }) => (meaningKept === undefined ? NO_VALUE : `${score(meaningKept)}%`),
  },
  {
    label: 'Latency',
    meaning: 'The mean time for one sentence.',
    value: ({ millisecondsPerSentence }) => `${count(Math.round(millisecondsPerSentence))} ms`,
  },
];

export function systemLabels(systems: SystemScores[]): string[] {
  return systems.map(({ name }, index) => (index === systems.length - 1 ? BASELINE_LABEL : name));
}

export function describeSample(size: number, file: string, raw: boolean): string {
  const output = raw ? 'the raw top beam' : 'what you would be offered';
  return `${plural(size, 'example')} from ${file}, scoring ${output}`;
}
