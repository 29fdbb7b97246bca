// The corpus has almost no markup and no very long sentences, and real documents have both.
import type { Random } from '../../src/pairs/random';
import type { Pair } from '../../src/protocol/pairs';

type Edit = (phrase: string) => string;

/** Runs of words that each side has exactly once, away from any markup. */
function sharedPhrases({ source, target }: Pair, pattern: RegExp): string[] {
  const once = (text: string, phrase: string): boolean =>
    text.split(phrase).length === 2 && new RegExp(`(?:^| )${phrase}(?:[ ,;:]|[.?!]$)`).test(text);
  const bare = (text: string): string => text.replace(/`[^`]*`|\*\*[^*]*\*\*|\{[^}]*\}/g, '#');
  return [...bare(source).matchAll(pattern)]
    .map((match) => match[1])
    .filter((phrase) => [source, target, bare(source), bare(target)].every((text) => once(text, phrase)));
}

function editShared(pair: Pair, pattern: RegExp, edit: Edit, random: Random): Pair {
  const phrases = sharedPhrases(pair, pattern);
  if (phrases.length === 0) return pair;
  const phrase = random.pick(phrases);
  const edited = edit(phrase);
  return { ...pair, source: pair.source.replace(phrase, edited), target: pair.target.replace(phrase, edited) };
}

/** A word after a determiner, with or without it, is likely a noun: the place where code or maths stands. */
const NOUNS = [
  /\b(?:the|an?|your|each|this) (?=([a-z]{4,}))/g,
  /\b(?=((?:the|an?|your) [a-z]{4,})(?:[,.]| (?:is|to|and|in|with|for) ))/g,
];
const PHRASES = [/\b(?=([a-z]{4,}))/g, /\b(?=([a-z]{4,} [a-z]{4,}))/g, /\b(?=([a-z]{4,} [a-z]+ [a-z]{4,}))/g];

export function withSpans(pair: Pair, random: Random): Pair {
  let edited = pair;
  for (let spans = 1 + random.int(3); spans > 0; spans--) {
    edited = editShared(edited, random.pick(NOUNS), (phrase) => `\`${phrase.replace(' ', '_')}\``, random);
  }
  return edited;
}

export function withEmphasis(pair: Pair, random: Random): Pair {
  let edited = pair;
  for (let spans = 1 + random.int(2); spans > 0; spans--) {
    edited = editShared(edited, random.pick(PHRASES), (phrase) => `**${phrase}**`, random);
  }
  return edited;
}

const COMMON_OPENING =
  /^(?:The|A|An|This|These|That|It|If|When|We|You|Our|Your|There|In|For|Each|Most|Some|All|To|Because|After|Before)\b/;

/** Two pairs as one long sentence, or undefined where the second may begin with a name. */
export function joined(first: Pair, second: Pair, random: Random): Pair | undefined {
  const sides = ['source', 'target'] as const;
  if (
    !sides.every((side) => first[side].endsWith('.') && second[side].endsWith('.') && COMMON_OPENING.test(second[side]))
  ) {
    return undefined;
  }
  const link = random.pick(['; ', ', and ', ', but ', ': ']);
  const [source, target] = sides.map(
    (side) => first[side].slice(0, -1) + link + second[side][0].toLowerCase() + second[side].slice(1),
  );
  return { ...first, source, target };
}
