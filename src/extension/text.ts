/** Pickers draw `$(name)` as an icon, and notifications draw `[a](command:x)` as a link. This keeps both as text. */
export function asText(text: string): string {
  return text.replace(/([$\]])\(/g, '$1\u200b(');
}

/** A line break inside a sentence, with the quote and comment marks that start the next line. */
export const WRAP = /\r?\n\s*(?:(?:>|\/\/+|#+|\*|%+|--|;+)\s+)*/g;

export function oneLine(text: string): string {
  return text.replace(WRAP, ' ').replace(/\s+/g, ' ');
}
