import type { Interval, ScoredSystem } from '../protocol/comparison';

interface Difference {
  pair: string;
  gain: number;
  interval: Interval;
  /** Whether the interval excludes zero. */
  clear: boolean;
  reading: string;
}

/** Every two systems once, with what their paired interval allows one to say. */
export function differences(systems: Pick<ScoredSystem, 'ibleuGains'>[], labels: string[]): Difference[] {
  return systems.flatMap((system, first) =>
    // A system's gains are over all the others in order, so those from `first` on are over the later ones.
    system.ibleuGains.slice(first).map(({ gain, interval }, offset) => {
      const [one, other] = [labels[first], labels[first + 1 + offset]];
      const winner = interval[0] > 0 ? one : interval[1] < 0 ? other : undefined;
      return {
        pair: `${one} against ${other}`,
        gain,
        interval,
        clear: winner !== undefined,
        reading: winner ? `${winner} is ahead` : 'Too close to tell',
      };
    }),
  );
}
