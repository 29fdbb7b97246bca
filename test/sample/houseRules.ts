/** The sample's house style. Where `avoid` matches a source, a rewrite must have `prefer` in its place. */
export const HOUSE_RULES: { name: string; avoid: RegExp; prefer?: RegExp }[] = [
  { name: 'customer', avoid: /\busers?\b/gi, prefer: /\bcustomers?\b/gi },
  { name: 'directory', avoid: /\bfolders?\b/gi, prefer: /\bdirector(?:y|ies)\b/gi },
  { name: 'select', avoid: /\bclick(?:s|ed|ing)?\b/gi, prefer: /\bselect(?:s|ed|ing)?\b/gi },
  {
    name: 'contraction',
    avoid: /\b(?:cannot|(?:do|does|did|is|are|was|were|has|have|can|will|would|could|should) not)\b/gi,
    prefer: /n['’]t\b/gi,
  },
  { name: 'no simply', avoid: /\bsimply\b/gi },
];

/** The names of the rules that apply to a source, and of those that its rewrite follows. */
export function checkRules(source: string, rewrite: string): { applicable: string[]; followed: string[] } {
  const count = (text: string, pattern: RegExp) => text.match(pattern)?.length ?? 0;
  const applicable = HOUSE_RULES.filter(({ avoid }) => count(source, avoid) > 0);
  const followed = applicable.filter(
    ({ avoid, prefer }) => count(rewrite, avoid) === 0 && (!prefer || count(rewrite, prefer) > count(source, prefer)),
  );
  return { applicable: applicable.map(({ name }) => name), followed: followed.map(({ name }) => name) };
}
