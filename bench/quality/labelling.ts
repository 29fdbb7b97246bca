// Blind labelling: the sheet shows neither the strength nor which rewrites were damaged on purpose.
import { Random } from '../../src/pairs/random';
import { STRENGTHS } from '../../src/protocol/rewriting';
import { damage, DAMAGE_KINDS } from './damage';
import { GROUPS, percent, type Suggested } from './suggestions';

export interface SheetItem extends Suggested {
  id: number;
  planted: boolean;
}

export interface Label {
  id: number;
  grammatical: boolean;
  sameMeaning: boolean;
}

const PER_STRENGTH = 100;
const PLANTED = 30;

export function sheetOf(suggested: Suggested[]): SheetItem[] {
  const random = new Random(1);
  const offered = random.shuffled(suggested.filter(({ rewrite }) => rewrite));
  const real = STRENGTHS.flatMap((wanted) =>
    offered.filter(({ strength }) => strength === wanted).slice(0, PER_STRENGTH),
  );
  const planted = offered
    .toReversed()
    .flatMap((item) => {
      const rewrite = damage(item.source, item.rewrite!, random.pick(DAMAGE_KINDS));
      return rewrite ? [{ ...item, rewrite }] : [];
    })
    .slice(0, PLANTED);
  return random
    .shuffled([...real, ...planted])
    .map((item, id) => ({ ...item, id, planted: planted.some((other) => other === item) }));
}

export function labelRows(sheet: SheetItem[], labels: Label[]): string[][] {
  if (new Set(labels.map(({ id }) => id)).size !== sheet.length)
    throw new Error(`The sheet needs ${sheet.length} labels.`);
  const good = new Set(labels.filter(({ grammatical, sameMeaning }) => grammatical && sameMeaning).map(({ id }) => id));
  const row = (title: string, belongs: (item: SheetItem) => boolean): string[] => [
    title,
    ...STRENGTHS.map((strength) => {
      const items = sheet.filter((item) => item.strength === strength && belongs(item));
      return percent(items.filter(({ id }) => good.has(id)).length, items.length);
    }),
  ];
  return [
    ...Object.entries(GROUPS).map(([group, belongs]) =>
      row(`Grammatical, same meaning: ${group}`, (item) => !item.planted && belongs(item)),
    ),
    row('Planted bad rewrites labelled good', ({ planted }) => planted),
  ];
}
