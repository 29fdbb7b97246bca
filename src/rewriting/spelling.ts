import type { StyleProfile } from '../protocol/adapters';
import { type Dialect, variantOf } from './guards/dialects';
import { endingOf } from './guards/form';

const WORD = /\p{L}+/gu;

/**
 * Gives a masked rewrite the source's conventions: its British or American spelling and, in a fragment such as a
 * heading or a list item, its lower-case start and its missing full stop. What the adapter was taught stays.
 */
export function matchSpelling(source: string, rewrite: string, style: StyleProfile): string {
  const spelled = matchDialect(source, rewrite, style);
  return style.surfaceEdits ? spelled : matchFragment(source, spelled);
}

function matchDialect(source: string, rewrite: string, { substitutions }: StyleProfile): string {
  const written = source.match(WORD) ?? [];
  const sourceWords = new Set(written.map((word) => word.toLowerCase()));
  const originals = new Map([...sourceWords].map((word) => [variantOf(word)?.other, word]));
  // A name, such as "World Health Organization", says nothing of the writer's spelling.
  const dialect = dialectOf(written.filter((word, index) => index === 0 || word === word.toLowerCase()));
  const taughtWords = new Set(substitutions.flatMap(([, to]) => to.toLowerCase().split(' ')));
  const respelled = substitutions.filter(([from, to]) => variantOf(from)?.other === to);
  if (respelled.length >= 2) return rewrite;

  return rewrite.replace(WORD, (word, offset: number) => {
    const lower = word.toLowerCase();
    if (sourceWords.has(lower) || taughtWords.has(lower)) return word;
    const variant = variantOf(lower);
    const isForeign = variant && dialect && variant.dialect !== dialect && (word === lower || offset === 0);
    const wanted = originals.get(lower) ?? (isForeign ? variant.other : lower);
    if (wanted === lower) return word;
    return word === word.toUpperCase() ? wanted.toUpperCase() : word[0] + wanted.slice(1);
  });
}

/** Undefined where the words show neither dialect, or both. */
function dialectOf(words: string[]): Dialect | undefined {
  const dialects = new Set(words.flatMap((word) => variantOf(word.toLowerCase())?.dialect ?? []));
  return dialects.size === 1 ? [...dialects][0] : undefined;
}

function matchFragment(source: string, rewrite: string): string {
  const ending = endingOf(source);
  if (/^[,;]?$/.test(ending)) rewrite = rewrite.replace(/(?<!\.|\betc|\.\w)\.$/, ending);
  const first = /^\p{Lu}\p{Ll}*(?!\p{L})/u.exec(rewrite)?.[0];
  const isName = first === 'I' || source.match(WORD)?.some((word) => word === first);
  if (first && !isName && /^\p{Ll}/u.test(source)) return first.toLowerCase() + rewrite.slice(first.length);
  return rewrite;
}
