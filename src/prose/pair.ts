import { flatten } from './flat';
import { MIXED_RULES } from './inline';
import { type Markup, markupOf, mask } from './mask';
import { protect } from './protect';
import { scan } from './scan';

const HAS_MARKUP = /[`*_~$\\<[&]/;

/**
 * Masks a training pair, which may hold inline Markdown, HTML or LaTeX. Spans that are identical on both sides share a
 * marker. Any other is left as text, so that the edit can be learned.
 */
export function maskPair(
  source: string,
  target: string,
  canEncode: (character: string) => boolean,
): { source: string; target: string } {
  const [before, after] = [source, target].map((text) => {
    const range = { start: 0, end: text.length };
    const spans = HAS_MARKUP.test(text) ? scan(text, range, MIXED_RULES) : [];
    const flat = protect(flatten(text, range, spans), { canEncode });
    return { text: flat.text, markup: markupOf(text, flat) };
  });
  const targetIds: (number | undefined)[] = [];
  let count = 0;
  const sourceIds = before.markup.map((piece) => {
    const twin = after.markup.findIndex((other, index) => !targetIds[index] && identical(piece, other));
    return twin < 0 ? undefined : (targetIds[twin] = ++count);
  });
  return { source: mask(before.text, before.markup, sourceIds), target: mask(after.text, after.markup, targetIds) };
}

function identical(a: Markup, b: Markup): boolean {
  return a.text === b.text && a.close === b.close;
}
