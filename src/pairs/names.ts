import { bareText } from './text';
import { type Cell, cellText } from './table';

const FILLER = '(?:text|sentence|version|wording|paragraph|question)?';
const NUMBERED = '(?:sentence|sent|question|text|string|s|q)';

const ROLES = {
  source: new RegExp(
    `^(?:(?:source|src|original|orig|before|input|old|draft|complex|from)s?${FILLER}|${NUMBERED}[1a]|1string)$`,
  ),
  target: new RegExp(
    '^(?:(?:target|tgt|trg|rewrite|rewritten|after|output|new|paraphrased?|revised|revision|edited|corrected|' +
      `reference|simple|simplified|final|to)s?${FILLER}\\d*|${NUMBERED}[2b]|2string)$`,
  ),
  domain: /^domain$/,
  label: /^(?:(?:gold)?label|quality|(?:is)?duplicate|(?:is)?paraphrase|votes|score|similarity(?:score)?)$/,
  remark: /^(?:note|comment|remark|reason|author|reviewer|status|date|id|url|file|commit|category|tag)s?$/,
};

/** Whether a header cell or key is a usual name for a column with that role, in any case or spelling. */
export function isNamed(role: keyof typeof ROLES, name: Cell | undefined): boolean {
  return ROLES[role].test(bareText(cellText(name).replace(/\(.*\)$/, '')));
}

export function namesBothSides(cells: Cell[]): boolean {
  return cells.some((cell) => isNamed('source', cell)) && cells.some((cell) => isNamed('target', cell));
}
