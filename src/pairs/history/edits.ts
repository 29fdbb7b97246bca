import { diffArrays } from 'diff';
import { findSentences } from '../../prose/document';
import { ASIDE, ATOM, STAND_INS } from '../../prose/flat';
import type { ProseSentence } from '../../prose/restore';
import { alignSentences } from '../align';
import { MAX_PARAGRAPH_LENGTH, MAX_PARAGRAPH_SENTENCES } from '../limits';
import { tidy } from '../text';

/** A sentence, or the few that one was split into or joined from. */
export interface Passage {
  /** On one line, with its markup. */
  text: string;
  /** With no markup, and nothing in place of the protected spans. */
  prose: string;
  /** Code, numbers, names and whatever else a rewrite must keep exactly. */
  protectedSpans: string[];
}

export interface Edit {
  before: Passage;
  after: Passage;
}

/** Beyond this many added and removed items, a file was replaced, not edited. */
const MAX_EDIT_LENGTH = 1_000;
const LIST_ITEM = /^(?:[-*+]|\d{1,2}[.)]) /;
const LINK_DEFINITION = /^\[[^^\]][^\]]*\]: /;
const SENTENCE_END = /[.!?:](?!\w)/;

/** The edited sentences of two versions of a document. Parsing is slow, so only changed paragraphs are parsed. */
export async function findEdits(before: string, after: string, language: string): Promise<Edit[]> {
  const edits: Edit[] = [];
  for (const paragraphs of replacedRuns(paragraphsOf(before), paragraphsOf(after))) {
    if (paragraphs.some((side) => side.join('').length > MAX_PARAGRAPH_LENGTH)) continue;
    if (squeezed(paragraphs[0]) === squeezed(paragraphs[1])) continue;
    const [old, fresh] = await Promise.all(paragraphs.map((side) => passagesOf(side.join('\n\n'), language)));
    const byText = new Map([...old, ...fresh].map((passage) => [passage.text, passage]));
    const joined = (texts: string[]): Passage => join(texts.map((text) => byText.get(text)!));
    for (const run of replacedRuns(old.map(({ text }) => text), fresh.map(({ text }) => text))) {
      if (run.some(({ length }) => length > MAX_PARAGRAPH_SENTENCES)) continue;
      for (const item of alignSentences(...run)) {
        if (item.matched) edits.push({ before: joined(item.before), after: joined(item.after) });
      }
    }
  }
  return edits;
}

/** The paragraphs and list items that may hold a sentence, without front matter and blocks of code. */
function paragraphsOf(document: string): string[] {
  const paragraphs = [''];
  let closing: string | undefined;
  for (const [index, line] of document.split(/\r?\n/).entries()) {
    const content = line.replace(/^[\s>]+/, '');
    if (closing) {
      if (content.startsWith(closing)) closing = undefined;
      continue;
    }
    closing = index === 0 && line === '---' ? line : closingOf(content);
    if (closing || !content || LINK_DEFINITION.test(content)) paragraphs.push('');
    else if (LIST_ITEM.test(content)) paragraphs.push(`${content}\n`);
    else paragraphs[paragraphs.length - 1] += `${line}\n`;
  }
  return paragraphs.filter((paragraph) => SENTENCE_END.test(paragraph));
}

function closingOf(line: string): string | undefined {
  // A row of tildes alone underlines a heading in reStructuredText.
  const fence = /^(?:`{3,}(?=[^`]*$)|~{3,}(?= ?\w)|~~~$)/.exec(line)?.[0];
  const environment = /^\\begin\{(verbatim|lstlisting|minted)\}/.exec(line)?.[1];
  return fence ?? (environment && `\\end{${environment}}`);
}

function squeezed(paragraphs: string[]): string {
  return paragraphs.join('').replace(/[\s>]+/g, '');
}

/** Each run of items that was replaced, with what replaced it. An item that only moved is in neither. */
function replacedRuns(before: string[], after: string[]): [string[], string[]][] {
  const changes = diffArrays(before, after, { maxEditLength: MAX_EDIT_LENGTH }) ?? [];
  const [wasThere, isThere] = [new Set(before), new Set(after)];
  return changes.flatMap((change, index) => {
    const next = changes[index + 1];
    if (!change.removed || !next?.added) return [];
    const removed = change.value.filter((item) => !isThere.has(item));
    const added = next.value.filter((item) => !wasThere.has(item));
    return removed.length > 0 && added.length > 0 ? [[removed, added]] : [];
  });
}

async function passagesOf(text: string, language: string): Promise<Passage[]> {
  const { sentences } = await findSentences(text, { language });
  return sentences.filter(({ skipped }) => !skipped).map(passageOf);
}

function passageOf({ source, flat, markup, layout }: ProseSentence): Passage {
  return {
    text: tidy(layout ? source.replace(/\n[ \t>]*/g, ' ') : source),
    prose: tidy(flat.text.replace(STAND_INS, (mark) => (mark === ATOM || mark === ASIDE ? ' ' : ''))),
    protectedSpans: markup.filter((piece) => piece.close === undefined && !piece.aside).map(({ text }) => tidy(text)),
  };
}

function join(passages: Passage[]): Passage {
  return {
    text: passages.map(({ text }) => text).join(' '),
    prose: passages.map(({ prose }) => prose).join(' '),
    protectedSpans: passages.flatMap(({ protectedSpans }) => protectedSpans),
  };
}
