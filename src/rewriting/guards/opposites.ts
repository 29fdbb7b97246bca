import { excess, found, type Guard, isContent, phrases, type Reading, stem, surplus } from './tokens';

/** Trading one side for the other reverses the meaning, wherever it stands. */
const ABSOLUTE = [
  'since / until, till',
  'at least, minimum / at most, maximum',
  'always / sometimes, occasionally, usually, often',
  'true / false',
  'north\\w* / south\\w*',
  'east\\w* / west\\w*',
  'yesterday / tomorrow',
  'he, him, his / she, her',
  'i, me, my / you, your',
  'import(?:s|ed|ing)? / export\\w*',
  'upload\\w* / download\\w*',
  'encrypt\\w* / decrypt\\w*',
  'encod\\w+ / decod\\w+',
  'horizontal\\w* / vertical\\w*',
  'ascending / descending',
];

/** These can trade places when a sentence is turned round, so they count only beside the same word. */
const RELATIVE = [
  'before, prior / after, following',
  'earlier / later',
  'above, over / below, under',
  'more, greater, higher, larger, bigger, longer / less, fewer, lower, smaller, shorter',
  'most, highest, largest / least, fewest, lowest, smallest',
  'high, large, big, long / low, small, short',
  'faster, quickly, fast / slower, slowly, slow',
  'better, best / worse, worst',
  'left / right',
  'first / last, final',
  'next / previous',
  'all, every / some, several, few',
  'many / few',
  'inside, internal / outside, external',
  'inputs? / outputs?',
  'positive\\w* / negative\\w*',
  'increas\\w+, rais\\w+, ris(?:e|es|ing), rose / decreas\\w+, reduc\\w+, lower(?:s|ed|ing), fall\\w*, fell',
  'enabl\\w+, allow\\w*, accept\\w* / disabl\\w+, block\\w*, reject\\w*, den(?:y|ies|ied)',
  'includ\\w+, add(?:s|ed|ing)? / exclud\\w+, remov\\w+, delet\\w+',
  'open\\w* / clos(?:e|es|ed|ing)',
  'start\\w*, begin\\w* / stop\\w*, ends?, ended',
  'succe\\w+, pass(?:es|ed)? / fail\\w*',
  'because / although, though, despite',
  'old, older / new, newer',
];

const OPPOSITES = [...ABSOLUTE, ...RELATIVE].map((entry) => ({
  sides: entry.split(' / ').map(phrases),
  isAbsolute: ABSOLUTE.includes(entry),
}));

export const opposites: Guard = (source, rewrite) => {
  // "Not big enough" says "too small", and "B is less than A" says "A is more than B".
  const [had, has] = [source, rewrite].map(comparedWith);
  const isTurned = had !== has && had !== undefined && rewrite.tokens.includes(had);
  const isInverted = isTurned || excess(source, rewrite, /\b(?:not|no)\b/g) !== 0;
  for (const { sides, isAbsolute } of OPPOSITES) {
    if (isInverted && !isAbsolute) continue;
    for (const [one, other] of [sides, sides.toReversed()]) {
      if (found(source, one).length <= found(rewrite, one).length) continue;
      if (found(rewrite, other).length <= found(source, other).length) continue;
      const [lost] = surplus(found(source, one), found(rewrite, one));
      const [gained] = surplus(found(rewrite, other), found(source, other));
      if (isAbsolute || sharesNeighbour(source, lost, rewrite, gained)) return `put "${gained}" for "${lost}"`;
    }
  }
  const [before, after] = [source, rewrite].map(({ line }) => SWITCH.exec(line)?.[1]);
  const isFlipped = before && after && before !== after && !source.tokens.includes(after);
  return isFlipped ? `put "${after}" for "${before}"` : undefined;
};

const SWITCH = /\b(?:turn\w*|switch\w*|is|are)(?: it| them)? (on|off)\b(?! the| a\b)/;

/** The first content word after "than". */
function comparedWith({ tokens }: Reading): string | undefined {
  return tokens.includes('than') ? tokens.slice(tokens.indexOf('than')).find(isContent) : undefined;
}

function sharesNeighbour(source: Reading, lost: string, rewrite: Reading, gained: string): boolean {
  const following = ({ tokens }: Reading, word: string): string[] => {
    const next = tokens.slice(tokens.indexOf(word) + 1).filter(isContent).slice(0, 2).map(stem);
    return next.length > 0 ? next : [''];
  };
  const had = following(source, lost);
  return following(rewrite, gained).some((word) => had.includes(word));
}
