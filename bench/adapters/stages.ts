// How the shipped adapters and their parents are trained. A parent comes before its children.
import { Random } from '../../src/pairs/random';
import type { Pair } from '../../src/protocol/pairs';
import { Dealer } from './corpus';
import { familyPairs } from './tasks';

interface Stage {
  command: 'fine-tune' | 'meta-train';
  train(): Promise<Pair[]>;
  valid(): Promise<Pair[]>;
  flags: string;
  shipped: boolean;
}

const BASE_PAIRS = { light: 2700, medium: 4230, strong: 2070 };
const FURTHER_PAIRS = { light: 3000, medium: 5500, strong: 3400, formal: 800, plain: 800 };
/** Leaving words out takes longer to learn than a register does. */
const STYLE_PAIRS: Record<string, number> = { plain: 1600, formal: 1600, concise: 3200 };
export const SHIPPED_STYLES = Object.keys(STYLE_PAIRS);

const FAMILIES = 500;
const META_STEPS = 80;
const [TASKS, SHOTS] = [2, 12];
const META_FLAGS = `--tasks ${TASKS} --shots ${SHOTS} --inner-steps 3 --inner-batch-size 4 --inner-lr 3e-4 --lr 1e-3`;
/** The inner steps take each support pair once. The plain control takes as many gradients. */
const PAIRS_A_STEP = TASKS * 2 * SHOTS;

const mixedValid = (): Promise<Pair[]> => new Dealer('valid').deal({ light: 36, medium: 56, strong: 28 });

function styleStage(style: string): Stage {
  return {
    command: 'fine-tune',
    train: () => new Dealer('train').deal({ [style]: STYLE_PAIRS[style] }),
    valid: () => new Dealer('valid').deal({ [style]: 64 }),
    flags: '--from general --epochs 1 --lr 5e-4',
    shipped: true,
  };
}

export const STAGES: Record<string, Stage> = {
  base: {
    command: 'fine-tune',
    train: () => new Dealer('train').deal(BASE_PAIRS),
    valid: mixedValid,
    flags: '--from none',
    shipped: false,
  },
  general: {
    command: 'fine-tune',
    async train() {
      const dealer = new Dealer('train');
      await dealer.deal(BASE_PAIRS);
      return dealer.deal(FURTHER_PAIRS);
    },
    valid: mixedValid,
    flags: '--from base',
    shipped: true,
  },
  ...Object.fromEntries(SHIPPED_STYLES.map((style) => [style, styleStage(style)])),
  start: {
    command: 'meta-train',
    train: () => familyPairs('train', FAMILIES),
    valid: () => familyPairs('valid', 8),
    flags: `--from none --steps ${META_STEPS} ${META_FLAGS}`,
    shipped: false,
  },
  'plain-start': {
    command: 'fine-tune',
    train: async () => new Random(1).shuffled(await familyPairs('train', FAMILIES)).slice(0, META_STEPS * PAIRS_A_STEP),
    valid: async () => new Random(1).shuffled(await familyPairs('valid', 8)).slice(0, 96),
    flags: '--from none --epochs 1 --no-assess',
    shipped: false,
  },
};
