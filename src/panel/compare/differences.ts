import type { Interval } from '../../protocol/comparison';
import type { SystemScores } from '../../protocol/panel';
import { systemLabels } from '../scoreColumns';

export interface Difference {
  pair: string;
  gain: number;
  interval: Interval;
  reading: string;
}

/** Every two systems once, with what their paired interval allows one to say. */
export function differences(systems: SystemScores[]): Difference[] {
  const labels = systemLabels(systems);
  return systems.flatMap((system, first) =>
    // A system's gains are over all the others in order, so those from `first` on are over the later ones.
    system.ibleuGains.slice(first).map(({ gain, interval }, offset) => {
      const [one, other] = [labels[first], labels[first + 1 + offset]];
      const winner = interval[0] > 0 ? one : interval[1] < 0 ? other : undefined;
      return {
        pair: `${one} against ${other}`,
        gain,
        interval,
        reading: winner ? `${winner} is ahead` : 'Too close to tell',
      };
    }),
  );
}
