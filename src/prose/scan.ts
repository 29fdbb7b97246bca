import type { TextRange } from '../protocol/rewriting';
import { ATOM, CLOSE, OPEN, type Span } from './flat';

/** One piece of inline syntax. */
export interface Rule {
  pattern: RegExp;
  as: string | ((match: string) => string);
}

/** A match reads as `as`. With a group named `inside` it is paired markup, and its inside is scanned in turn. */
export function rule(source: string, as: Rule['as'] = ATOM): Rule {
  return { pattern: new RegExp(source, source.includes('?<inside>') ? 'gmd' : 'gm'), as };
}

/** The spans of a range, from left to right. Of rules that match at one place, the first wins. */
export function scan(document: string, { start, end }: TextRange, rules: Rule[]): Span[] {
  const text = document.slice(start, end);
  const spans: Span[] = [];
  const find = ({ pattern }: Rule, from: number): RegExpExecArray | null => {
    pattern.lastIndex = from;
    return pattern.exec(text);
  };
  let matches = rules.map((each) => find(each, 0));
  for (;;) {
    const first = Math.min(...matches.map((match) => match?.index ?? Infinity));
    const winner = matches.findIndex((match) => match?.index === first);
    const match = matches[winner];
    if (!match) return spans;
    const after = first + match[0].length;
    const inside = match.indices?.groups?.inside;
    if (inside) {
      const inner = { start: start + inside[0], end: start + inside[1] };
      spans.push({ start: start + first, end: inner.start, as: OPEN });
      spans.push(...scan(document, inner, rules), { start: inner.end, end: start + after, as: CLOSE });
    } else {
      const { as } = rules[winner];
      spans.push({ start: start + first, end: start + after, as: typeof as === 'string' ? as : as(match[0]) });
    }
    matches = matches.map((other, index) => (other && other.index < after ? find(rules[index], after) : other));
  }
}

/** A pattern for text whose brackets balance, a few levels deep. */
export function balanced(open: string, close: string, depth = 5): string {
  const nested = depth > 0 ? `|\\${open}${balanced(open, close, depth - 1)}\\${close}` : '';
  return String.raw`(?:[^${literal(open + close)}\\]|\\[^]${nested}){0,4000}`;
}

/** A pattern that matches this text. */
export function literal(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}
