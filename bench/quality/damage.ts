// Rewrites damaged on purpose, for measuring the guards and the judge.

export const DAMAGE_KINDS = ['negation', 'swapped-roles', 'dropped-clause', 'must-for-may', 'since-for-until'] as const;
export type DamageKind = (typeof DAMAGE_KINDS)[number];

type Generator = (rewrite: string, source: string) => string | undefined;

/** A good rewrite of `source` with its meaning changed, or undefined if it has no place for that kind of damage. */
export function damage(source: string, rewrite: string, kind: DamageKind): string | undefined {
  const damaged = GENERATORS[kind](rewrite, source);
  return damaged === rewrite || damaged === source ? undefined : damaged;
}

/** Removes the first negation, or else adds one after the first auxiliary. */
function negate(rewrite: string): string {
  const removed = rewrite.replace(/\b(can)not\b|\b(can)'t|\b(wo)n't|n't\b| not\b(?! only)| never\b/i, (_, a, b, wo) =>
    wo ? `${wo[0]}ill` : (a ?? b ?? ''));
  if (removed !== rewrite || rewrite.endsWith('?')) return removed;
  return rewrite.replace(/ (?:is|are|was|were|will|can|should|must|would|could)(?= (?!no\b))/, '$& not');
}

const NOUN_PHRASE = new RegExp(
  String.raw`⟦\d+⟧|(?<=\b(?:[Tt]he|[Yy]our|[Oo]ur) )[a-z]{3,}` +
    String.raw`(?=[,.;?]| (?:is|are|was|were|has|have|will|can|may|to|from|in|on|with|by|for|than|before|after|` +
    String.raw`[a-z]+ed|[a-z]+s the)\b)`,
  'g',
);

/** Exchanges the first two nouns that the source has too and that are not items of one list. */
function swapRoles(rewrite: string, source: string): string | undefined {
  const nouns = [...rewrite.matchAll(NOUN_PHRASE)].filter(([noun]) => source.includes(noun));
  for (const [index, second] of nouns.slice(1).entries()) {
    const first = nouns[index];
    const between = rewrite.slice(first.index + first[0].length, second.index);
    if (first[0] === second[0] || /^,? (?:(?:and|or|nor) )?(?:the |your |our )?$/.test(between)) continue;
    const rest = rewrite.slice(second.index + second[0].length);
    return rewrite.slice(0, first.index) + second[0] + between + first[0] + rest;
  }
  return undefined;
}

/** Drops a closing clause, or else an opening one, of at least four words. */
function dropClause(rewrite: string): string | undefined {
  const link = '[,;] (?:and|but|so|which|as|while)|,? (?:because|if|unless|when|although|until)';
  const closing = new RegExp(String.raw`^((?:\S+ ){3,}?\S+?)(?:${link})(?: \S+){3,}([.?!])$`);
  const opening = /^(?:If|When|Because|Although|Since|While|Unless|Once|After|Before)(?: [^\s,]+){3,}, (\S)(.{15,})$/;
  if (closing.test(rewrite)) return rewrite.replace(closing, '$1$2');
  return rewrite.replace(opening, (_, initial: string, rest: string) => initial.toUpperCase() + rest);
}

/** Puts each of two words for the other, where the source has the same word. */
function exchange(a: string, b: string): Generator {
  return (rewrite, source) => {
    const [from, to] = [[a, b], [b, a]].find(([word]) =>
      [source, rewrite].every((text) => new RegExp(`\\b${word}\\b`, 'i').test(text))) ?? [];
    if (!from) return undefined;
    return rewrite.replace(new RegExp(`\\b${from}\\b`, 'i'), (word) =>
      word === from ? to : to[0].toUpperCase() + to.slice(1));
  };
}

const GENERATORS: Record<DamageKind, Generator> = {
  negation: negate,
  'swapped-roles': swapRoles,
  'dropped-clause': dropClause,
  'must-for-may': exchange('may', 'must'),
  'since-for-until': exchange('until', 'since'),
};
