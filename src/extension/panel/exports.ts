import Papa from 'papaparse';
import { differences } from '../../metrics/differences';
import { describeSample, SCORE_COLUMNS, systemLabels } from '../../panel/scoreColumns';
import { signed } from '../../protocol/format';
import type { ComparisonSummary, Example } from '../../protocol/panel';

/** What a spreadsheet would run. Papa's own pattern misses a cell that starts with a space. */
const FORMULA = /^(\s*[=+\-@]|[\t\r])/;

/** The examples. The byte order mark is how Excel knows UTF-8. */
export function comparisonCsv(summary: ComparisonSummary, examples: Example[]): string {
  return `\uFEFF${Papa.unparse(exampleRows(summary, examples), { quotes: true, escapeFormulae: FORMULA })}\r\n`;
}

/** The scores, with all that is needed to read them, and then the examples. */
export function comparisonMarkdown(summary: ComparisonSummary, examples: Example[]): string {
  const { size, file, raw, signature, warnings, systems } = summary;
  const labels = systemLabels(systems);
  const blocks = [
    '# Comparison of adapters',
    `${markdownText(describeSample(size, file, raw))}. In parentheses are 95% bootstrap intervals.`,
    ...warnings.map((warning) => `> ${markdownText(warning)}`),
    markdownTable([
      ['Adapter', ...SCORE_COLUMNS.map(({ label }) => label)],
      ...systems.map((system, index) => [
        labels[index],
        ...SCORE_COLUMNS.map(({ value, interval }) =>
          interval ? `${value(system)} (${interval(system)})` : value(system),
        ),
      ]),
    ]),
    `Settings: \`${signature}\``,
    '## Differences in iBLEU',
    markdownTable([
      ['Pair', 'Difference', 'Paired 95% interval', 'Reading'],
      ...differences(systems, labels).map(({ pair, gain, interval, reading }) => [
        pair,
        signed(gain),
        interval.map((end) => signed(end)).join(' to '),
        reading,
      ]),
    ]),
    examples.length === size ? '## Examples' : `## Examples (${examples.length} of ${size})`,
    markdownTable(exampleRows(summary, examples)),
  ];
  return `${blocks.join('\n\n')}\n`;
}

function exampleRows({ systems }: ComparisonSummary, examples: Example[]): string[][] {
  return [
    ['No.', 'Source', 'Your rewrite', ...systems.slice(0, -1).map(({ name }) => name), 'Disagreement'],
    ...examples.map(({ number, source, references, outputs, disagreement }) => [
      String(number),
      source,
      references.join('\n'),
      ...outputs,
      disagreement.toFixed(2),
    ]),
  ];
}

function markdownTable([header, ...rows]: string[][]): string {
  const line = (cells: string[]): string => `| ${cells.map(markdownText).join(' | ')} |`;
  return [line(header), line(header.map(() => '---')), ...rows.map(line)].join('\n');
}

function markdownText(text: string): string {
  return text.replace(/[\\`*_[\]<>|~$&]/g, '\\$&').replace(/\r\n|[\r\n]/g, '<br>');
}
