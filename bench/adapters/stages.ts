// How the shipped adapters and their parents are trained. A parent comes before its children.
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

const mixedValid = (): Promise<Pair[]> => new Dealer('valid').deal({ light: 36, medium: 56, strong: 28 });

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
  start: {
    command: 'meta-train',
    train: () => familyPairs('train', 500),
    valid: () => familyPairs('valid', 8),
    flags: '--from base --steps 200 --tasks 2 --shots 12 --inner-steps 3 --inner-batch-size 4 --inner-lr 1e-3 --lr 5e-4',
    shipped: false,
  },
};
