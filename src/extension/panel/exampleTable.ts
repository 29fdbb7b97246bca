import { change } from '../../prose/words';
import type { CompareResult } from '../../protocol/comparison';
import type { Example, ExamplePage } from '../../protocol/panel';
import { mean } from './mean';

export type ExampleQuery = Pick<ExamplePage, 'search' | 'order' | 'page'>;

const PAGE_SIZE = 25;

/** A comparison's examples, to be searched and sorted. The page is only ever sent a few of them. */
export class ExampleTable {
  private readonly rows: { example: Example; searched: string }[];

  constructor({ sources, references, systems }: CompareResult) {
    const adapters = systems.slice(0, -1);
    this.rows = sources.map((source, index) => {
      const outputs = adapters.map((adapter) => adapter.outputs[index]);
      // A lone adapter can only disagree with copying.
      const disagreement = meanChange(outputs.length > 1 ? outputs : [...outputs, source]);
      return {
        example: { number: index + 1, source, references: references[index], outputs, disagreement },
        searched: folded([source, ...references[index], ...outputs].join('\n')),
      };
    });
  }

  /** The examples that hold every word of the search. */
  matching({ search, order }: ExampleQuery): Example[] {
    const terms = folded(search).split(/\s+/);
    const found = this.rows
      .filter(({ searched }) => terms.every((term) => searched.includes(term)))
      .map(({ example }) => example);
    return order === 'disagreement' ? found.sort((a, b) => b.disagreement - a.disagreement) : found;
  }

  page(query: ExampleQuery): ExamplePage {
    const found = this.matching(query);
    const page = Math.max(0, Math.min(query.page, Math.ceil(found.length / PAGE_SIZE) - 1));
    const examples = found.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE);
    return { search: query.search, order: query.order, page, pageSize: PAGE_SIZE, matches: found.length, examples };
  }
}

function meanChange(texts: string[]): number {
  return mean(texts.flatMap((text, index) => texts.slice(index + 1).map((other) => change(text, other))));
}

/** What is typed into a search box has straight quotes, whatever the file has. */
function folded(text: string): string {
  return text.normalize().toLowerCase().replace(/[‘’]/g, "'").replace(/[“”]/g, '"');
}
