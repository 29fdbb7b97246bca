import { findSentences, restore } from '../../src/prose/document';

/** The masked sentences of a document that can be rewritten. */
export async function maskedOf(text, language, options = {}) {
  const { sentences } = await findSentences(text, { language, ...options });
  return sentences.filter(({ skipped }) => !skipped).map(({ masked }) => masked);
}

/** The document with `edit` applied to each masked sentence. Throws if a rewrite is refused. */
export async function rewritten(text, language, edit, options = {}) {
  const { sentences } = await findSentences(text, { language, ...options });
  return sentences.filter(({ skipped }) => !skipped).reduceRight((result, sentence) => {
    const restored = restore(sentence, edit(sentence.masked));
    if (restored === undefined) throw new Error(`Refused: ${edit(sentence.masked)}`);
    return result.slice(0, sentence.start) + restored + result.slice(sentence.end);
  }, text);
}

/** What the first sentence of a document becomes. */
export async function restored(text, language, rewrite) {
  const { sentences } = await findSentences(text, { language });
  return restore(sentences[0], rewrite);
}

export function rangeOf(text, part) {
  const start = text.indexOf(part);
  return { start, end: start + part.length };
}
