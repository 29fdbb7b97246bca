import { type Format, linesOf, passageAround } from '../block';
import { MIXED_RULES } from '../inline';
import { CODE_LINE, paragraphsOf, withoutExamples } from './paragraphs';

const CUTS = /^```[^]*?^```|(?<cut>\n)/gm;

export const plainText: Format = (document, selection) => {
  const lines = linesOf(document, passageAround(document, selection, CUTS));
  return paragraphsOf(document, lines, { rules: MIXED_RULES, host: {}, ignored: CODE_LINE });
};

const SCISSORS = /^(?:# -+ >8 -+|diff --git )/m;
/** Git's comments and trailers. */
const NOT_MESSAGE = /^(?:#|(?:[A-Z]\w*(?:-\w+)+|Fixes|Closes|Refs|Resolves|Link|Cc|Bug): |\(cherry picked from)/;
/** A conventional commit's type, or the name of an area. */
const SUBJECT_LABEL = /^(?:(?:fixup|squash|amend)! .*|(?:[\w/.-]+(?:\([^()]*\))?!?|BREAKING CHANGE): |\[[^\]]*\] )/;

export const commitMessage: Format = (document, selection) => {
  const passage = passageAround(document, selection, CUTS);
  const end = Math.min(passage.end, SCISSORS.exec(document)?.index ?? Infinity);
  const lines = linesOf(document, { start: passage.start, end }).map((line) =>
    NOT_MESSAGE.test(document.slice(line.start, line.end)) ? { ...line, end: line.start } : line);
  const syntax = { rules: MIXED_RULES, host: {}, label: SUBJECT_LABEL, ignored: CODE_LINE };
  return paragraphsOf(document, withoutExamples(document, lines), syntax);
};
