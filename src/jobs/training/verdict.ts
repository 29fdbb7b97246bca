import type { Interval } from '../../protocol/comparison';
import { plural } from '../../protocol/format';
import type { Verdict } from '../../protocol/runs';

/** Below this, the scores are said to be rough. */
const ENOUGH_PAIRS = 20;
/** A bootstrap over fewer can exclude zero by luck alone. */
const FEWEST_TO_DECIDE = 3;

/** `gains` are the intervals of the adapter's iBLEU less that of each other system. */
export function verdictOf(facts: Omit<Verdict, 'outcome' | 'summary'>, gains: Interval[]): Verdict {
  const {
    heldOutPairs,
    adapter,
    parent,
    copy,
    rejectedTargets: { rejected, checked },
  } = facts;
  const decidable = heldOutPairs >= FEWEST_TO_DECIDE;
  const better = decidable && gains.every(([low]) => low > 0);
  const outcome = better ? 'better' : decidable && gains.some(([, high]) => high < 0) ? 'worse' : 'unclear';
  const opening = {
    better: `${adapter.name} learned your style.`,
    unclear: `It is not yet clear that ${adapter.name} learned your style.`,
    worse: `${adapter.name} did not learn your style.`,
  }[outcome];
  const against = [
    parent && `${parent.ibleu.toFixed(0)} for ${parent.name}`,
    `${copy.ibleu.toFixed(0)} for leaving the text alone`,
  ];
  const summary = [
    opening,
    `On ${plural(heldOutPairs, 'held-out pair')} its match with your rewrites (iBLEU) is ` +
      `${adapter.ibleu.toFixed(0)}, against ${against.filter(Boolean).join(' and ')}.`,
    heldOutPairs < ENOUGH_PAIRS && 'So few pairs give only a rough guide.',
    `The checks would reject ${rejected === 0 ? 'none' : rejected} of ${checked} of your own rewrites.`,
  ];
  return { outcome, summary: summary.filter(Boolean).join(' '), ...facts };
}
