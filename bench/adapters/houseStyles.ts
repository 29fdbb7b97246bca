// Generated house styles: a few random rules, applied to the targets of sentences that they touch.
import { diffArrays } from 'diff';
import type { Random } from '../../src/pairs/random';
import { words } from '../../src/prose/words';
import type { Pair } from '../../src/protocol/pairs';
import { variantOf } from '../../src/rewriting/guards/dialects';
import { isContent } from '../../src/rewriting/guards/tokens';

/** Gives the text back unchanged where it does not apply. */
export type Rule = (text: string) => string;

/** The sample workspace's style is a test of the start, so no generated rule may touch its words. */
const SAMPLE_WORDS = /^(?:user|customer|folder|director|click|select|simply|not$|cannot$)/;
/** A swapped word must stand in this many sentences, or a task could not show it twice. */
const FEWEST_USES = 12;

const replacing = (pattern: RegExp, replacement: string): Rule => (text) => text.replace(pattern, replacement);

function swapping(from: string, to: string): Rule {
  const pattern = new RegExp(`(?<![\\w\`{-])(?:(an?) )?(${from})(?![\\w\`}-])`, 'gi');
  return (text) =>
    text.replace(pattern, (match, article?: string) => {
      const swapped = article ? `${/^[aeiou]/.test(to) ? 'an' : 'a'} ${to}` : to;
      return /^[A-Z]/.test(match) ? swapped[0].toUpperCase() + swapped.slice(1) : swapped;
    });
}

const all = (...rules: Rule[]): Rule => (text) => rules.reduce((edited, rule) => rule(edited), text);

const dropping = (word: string): Rule => replacing(new RegExp(`(?<=[a-z]) ${word}(?= [a-z])`, 'g'), '');

const respelling = (dialect: string): Rule => (text) =>
  text.replace(/(?<![\w`{])[a-z]+\b/g, (word) => (variantOf(word)?.dialect === dialect ? variantOf(word)!.other : word));

const PHRASES = [
  ['for example', 'e.g.'], ['such as', 'like'], ['because', 'since'], ['and', '&'], ['must', 'shall'], ['if', 'in case'],
  ['when', 'whenever'], ['about', 'regarding'], ['before', 'prior to'], ['after', 'following'], ['but', 'yet'],
  ['while', 'whilst'], ['more than', 'over'], ['each', 'every'],
  ['within', 'inside'], ['until', 'till'], ['through', 'via'], ['will', 'shall'], ['two', '2'], ['three', '3'],
];

/** Spelling, person, punctuation, fillers and function words. Negations are never contracted: the sample does that. */
const HABITS: Rule[] = [
  respelling('american'),
  respelling('british'),
  all(swapping('we are', 'I am'), swapping('we were', 'I was'), swapping('we', 'I'), swapping('our', 'my')),
  all(swapping('we', 'the authors'), swapping('our', 'their')),
  swapping('your', 'the'),
  all(swapping('it is', "it's"), swapping('we are', "we're"), swapping('you are', "you're"), swapping('you will', "you'll")),
  replacing(/(, [\w ]+), (and|or) /g, '$1 $2 '),
  replacing(/(?<=\d)%/g, ' per cent'),
  replacing(/, (so|but) /g, '; $1 '),
  replacing(/(?<=[a-z])\.$/g, ''),
  ...['also', 'just', 'very', 'still', 'already', 'currently', 'now', 'then', 'please'].map(dropping),
  ...PHRASES.map(([from, to]) => swapping(from, to)),
];

/** The one-word replacements that recur in light rewrites, so that a generated term still fits its sentence. */
export function termSwaps(pairs: Pair[]): Rule[] {
  const uses = new Map<string, number>();
  const swaps = new Map<string, number>();
  for (const pair of pairs) {
    const [source, target] = [pair.source, pair.target].map(words);
    for (const word of new Set(source)) uses.set(word, (uses.get(word) ?? 0) + 1);
    diffArrays(source, target).forEach(({ removed, value }, index, parts) => {
      const next = parts[index + 1];
      const swap = [...value, ...(next?.added ? next.value : [])];
      const isTerm = (word: string): boolean => /^[a-z]{3,}$/.test(word) && isContent(word) && !SAMPLE_WORDS.test(word);
      if (removed && value.length === 1 && swap.length === 2 && swap.every(isTerm))
        swaps.set(swap.join(), (swaps.get(swap.join()) ?? 0) + 1);
    });
  }
  return [...swaps].flatMap(([swap, count]) => {
    const [from, to] = swap.split(',');
    const used = uses.get(from)!;
    return used >= FEWEST_USES && count >= Math.max(2, used / 20) ? swapping(from, to) : [];
  });
}

/** Pairs in one new style. Each shows at least one of its rules, and the rules take turns. */
export function houseStyle(pairs: Pair[], swaps: Rule[], size: number, random: Random): Pair[] {
  const rules = Array.from({ length: 2 + random.int(4) }, () => random.pick(random.next() < 0.65 ? swaps : HABITS));
  const shuffled = random.shuffled(pairs);
  const shown = rules.map((rule) =>
    shuffled.filter(({ source, target }) => rule(source) !== source && rule(target) !== target).slice(0, size),
  );
  const inTurns = Array.from({ length: size }, (_, turn) => shown.flatMap((own) => own[turn] ?? [])).flat();
  return [...new Set(inTurns)].slice(0, size).map(({ source, target }) => ({ source, target: all(...rules)(target) }));
}
