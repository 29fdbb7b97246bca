import { BREAK, type Format, type Host, passageAround, splitAtBreaks } from '../block';
import { ASIDE, CLOSE, OPEN } from '../flat';
import { ARGUMENTS, BRACED, LATEX_RULES } from '../inline';
import { rule, scan } from '../scan';

const raw = String.raw;
const NO_PROSE = [
  'equation|align|alignat|flalign|gather|multline|eqnarray|displaymath|math|split|mathpar|mathparpagebreakable',
  'narrowmultline|IEEEeqnarray|array|verbatim|Verbatim|lstlisting|minted|alltt|comment|filecontents|tikzpicture',
  'tikzcd|picture|algorithmic|thebibliography',
].join('|');
const OPAQUE = raw`\\begin\{((?:${NO_PROSE})\*?)\}[^]*?(?:\\end\{\1\}|(?![^]))|\\iffalse\b[^]*?\\fi\b`;
const PREAMBLE = raw`\\documentclass[^]*?\\begin\{document\}`;
const DISPLAY = raw`\\\[[^]{0,5000}?\\\]|\$\$[^]{0,5000}?\$\$`;
const EMPTY_LINE = raw`\n[ \t\r]*\n`;
const TITLES = 'part|chapter|(?:sub)*section|(?:sub)?paragraph|caption|title|frametitle|abstract';
const LAYOUT = [
  'item|par|noindent|centering|maketitle|newpage|clearpage|newline|hline|(?:top|mid|bottom)rule|[vh]space',
  '(?:small|med|big)skip|includegraphics|input|include|usepackage|bibliography(?:style)?|appendix|pause',
].join('|');

const CUTS = new RegExp(raw`${OPAQUE}|${PREAMBLE}|\\[\\%]|%.*|(?<cut>${EMPTY_LINE})`, 'g');
const QUOTES: Record<string, string> = { '``': '“', "''": '”', '`': '‘', '---': '—', '--': '–' };

const RULES = [
  rule(raw`${OPAQUE}|${PREAMBLE}|${DISPLAY}|\\end\{document\}[^]*`, BREAK),
  // A comment takes its line ending along, so that it can never swallow the words after it.
  rule(raw`%.*(?:\r?\n(?![ \t\r]*\n)[ \t]*|(?=\r?\n)|(?![^]))`, ASIDE),
  rule(raw`\\(?:(?:re)?new|provide)(?:command|environment|theorem)\*?(?:\\\w+)?${ARGUMENTS}`, BREAK),
  rule(raw`\\[eg]?def\\[^{]{1,80}\{${BRACED}\}`, BREAK),
  rule(raw`\\(?:${TITLES})\*?(?:\[[^\]]*\])?\{(?!\})(?<inside>${BRACED})\}`),
  rule(raw`\\(?:begin|end|${LAYOUT})(?![A-Za-z])(?:<[^<>]*>)?${ARGUMENTS}`, BREAK),
  rule(raw`\\\\\*?(?:\[[^\]]*\])?|&|${EMPTY_LINE}`, BREAK),
  rule(raw`\$(?:[^$\\]|\\[^]){1,2000}\$|\\\([^]{0,2000}?\\\)`),
  ...LATEX_RULES,
  rule(raw`\{\\(?:em|it|bf|itshape|bfseries)\s+(?<inside>${BRACED})\}`),
  rule(raw`\\ `, ' '),
  rule(raw`\\[^\r\n](?:\{\w?\})?|\{${BRACED}\}`),
  rule("``|''|`|---?", (quote) => QUOTES[quote]),
];

const HOST: Host = {
  escapes: {
    ...Object.fromEntries([...'%&#$_{}'].map((character) => [character, `\\${character}`])),
    ...Object.fromEntries(Object.entries(QUOTES).map(([spelling, character]) => [character, spelling])),
    '\\': raw`\textbackslash{}`, '~': raw`\textasciitilde{}`, '^': raw`\textasciicircum{}`,
  },
};

const TITLE = new RegExp(raw`^\\(?:${TITLES})\b`);

export const latex: Format = (document, selection) => {
  const passage = passageAround(document, selection, CUTS);
  const spans = scan(document, passage, RULES);
  // A title is scanned as paired markup, but stands apart from the text around it.
  const open: boolean[] = [];
  for (const span of spans) {
    if (span.as === OPEN) open.push(open.length === 0 && TITLE.test(document.slice(span.start, span.end)));
    if (span.as === OPEN ? open.at(-1) : span.as === CLOSE && open.pop()) span.as = BREAK;
  }
  return splitAtBreaks({ ...passage, spans, host: HOST });
};
