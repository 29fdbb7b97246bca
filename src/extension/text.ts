/** Pickers draw `$(name)` as an icon, and notifications draw `[a](command:x)` as a link. This keeps both as text. */
export function asText(text: string): string {
  return text.replace(/([$\]])\(/g, '$1\u200b(');
}

/** A line break inside a sentence, with the quote and comment marks that start the next line. */
export const WRAP = /\r?\n\s*(?:(?:>|\/\/+|#+|\*|%+|--|;+)\s+)*/g;

export function oneLine(text: string): string {
  return text.replace(WRAP, ' ').replace(/\s+/g, ' ');
}

/** A sentence to append to a report, or nothing where nothing was left out. */
export function leftOut(dropped: Record<string, number>): string {
  const reasons = Object.entries(dropped).filter(([, count]) => count > 0);
  const listed = reasons.map(([reason, count]) => `${reason} (${count.toLocaleString('en')})`).join(', ');
  return listed && ` Left out: ${listed}.`;
}

export function timeLeft(seconds: number): string {
  if (seconds < 55) return `${Math.max(5, Math.round(seconds / 5) * 5)} s left`;
  return seconds < 90 * 60 ? `${Math.round(seconds / 60)} min left` : `${(seconds / 3600).toFixed(1)} h left`;
}
