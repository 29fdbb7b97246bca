import type { Nodes, PhrasingContent } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { gfmFromMarkdown } from 'mdast-util-gfm';
import { gfm } from 'micromark-extension-gfm';
import type { TextRange } from '../../protocol/rewriting';
import { type Block, BREAK, type Format, type Host, passageAround, splitAtBreaks } from '../block';
import { ASIDE, ATOM, CLOSE, OPEN, type Span, spansOf } from '../flat';
import { ENTITY, PROSE_TAGS } from '../inline';
import { rule, scan } from '../scan';
import { htmlBlocks } from './html';
import { MARKDOWN_CUTS, withoutExtensions } from './markdown-extensions';

const TEXT_RULES = [rule(String.raw`\\[!-/:-@[-\x60{-~]`, (escape) => escape[1]), ENTITY];
const LINE_BREAK = /(?<![ \t])[ \t]*\r?\n[ \t>]*/g;
const PROSE_TAG = new RegExp(`^(?:${PROSE_TAGS})$`, 'i');
const HOST: Host = {
  escapes: Object.fromEntries([...'\\`*_[]<{}|~'].map((character) => [character, `\\${character}`])),
  forbidden: /!\[|\]\(|&#?\w+;/g,
};

export const markdown: Format = (document, selection) => markdownBlocks(document, selection, false);
export const mdx: Format = (document, selection) => markdownBlocks(document, selection, true);

function markdownBlocks(document: string, selection: TextRange, isMdx: boolean): Block[] {
  const passage = passageAround(document, selection, MARKDOWN_CUTS);
  const { text, atoms } = withoutExtensions(document, passage, isMdx);
  const tree = fromMarkdown(text + definitionsFor(text), {
    extensions: [gfm(), { disable: { null: isMdx ? ['codeIndented'] : [] } }],
    // The transforms find more bare links, but leave nodes with no position.
    mdastExtensions: gfmFromMarkdown().map((extension) => ({ ...extension, transforms: [] })),
  });
  const rangeOf = ({ position }: Nodes): TextRange => ({
    start: passage.start + position!.start.offset!,
    end: passage.start + position!.end.offset!,
  });

  const blocksOf = (node: Nodes): Block[] => {
    if (node.type === 'html') {
      // In a list or a quote, the lines of an HTML block have prefixes that HTML knows nothing of.
      return node.position!.start.column === 1 ? htmlBlocks(document, clipped(rangeOf(node), passage)) : [];
    }
    if (!('children' in node) || node.children.length === 0) return [];
    if (node.type !== 'paragraph' && node.type !== 'heading' && node.type !== 'tableCell') {
      return node.children.flatMap(blocksOf);
    }
    const range = { start: rangeOf(node.children[0]).start, end: rangeOf(node.children.at(-1)!).end };
    const spans = [
      ...inlineSpans(document, node.children, rangeOf),
      ...atoms.filter(({ start, end }) => start >= range.start && end <= range.end),
      ...spansOf(document.slice(range.start, range.end), LINE_BREAK, ' ', range.start),
    ];
    return splitAtBreaks({ ...range, spans: spans.sort((a, b) => a.start - b.start), host: HOST });
  };
  return blocksOf(tree).filter(({ start }) => start < passage.end);
}

function clipped(range: TextRange, passage: TextRange): TextRange {
  return { start: range.start, end: Math.min(range.end, passage.end) };
}

/** A reference is only parsed as one if it is defined, and its definition may be outside the passage. */
function definitionsFor(text: string): string {
  const labels = new Set(text.match(/(?<=\])\[[^[\]\n]+\]|\[\^[^\s[\]]+\]/g));
  return [...labels].map((label) => `\n\n${label}: #`).join('');
}

function inlineSpans(document: string, nodes: PhrasingContent[], rangeOf: (node: Nodes) => TextRange): Span[] {
  const spans: Span[] = [];
  const wrap = ({ start, end }: TextRange, children: PhrasingContent[]): void => {
    spans.push({ start, end: rangeOf(children[0]).start, as: OPEN }, ...inlineSpans(document, children, rangeOf));
    spans.push({ start: rangeOf(children.at(-1)!).end, end, as: CLOSE });
  };
  for (let index = 0; index < nodes.length; index++) {
    const node = nodes[index];
    const range = rangeOf(node);
    if (node.type === 'text') {
      spans.push(...scan(document, range, TEXT_RULES));
    } else if (node.type === 'html') {
      const name = /^<([\w-]+)/.exec(node.value)?.[1] ?? '';
      const closing = nodes.findIndex((other, at) => at > index && 'value' in other && other.value === `</${name}>`);
      const inside = nodes.slice(index + 1, Math.max(closing, 0));
      index = Math.max(index, closing);
      range.end = rangeOf(nodes[index]).end;
      const isAside = name === 'sup' || node.value.startsWith('<!--');
      if (inside.length > 0 && PROSE_TAG.test(name)) wrap(range, inside);
      else spans.push({ ...range, as: name === 'br' ? BREAK : isAside ? ASIDE : ATOM });
    } else if ('children' in node && holdsProse(node, document[range.start])) {
      wrap(range, node.children);
    } else {
      spans.push({ ...range, as: node.type === 'break' ? BREAK : node.type === 'footnoteReference' ? ASIDE : ATOM });
    }
  }
  return spans;
}

/** The text of an autolink is its address, and that of a short reference is its label. */
function holdsProse(node: Extract<PhrasingContent, { children: unknown }>, firstCharacter: string): boolean {
  if (node.children.length === 0) return false;
  if (node.type === 'linkReference') return node.referenceType === 'full';
  return node.type !== 'link' || firstCharacter === '[';
}
