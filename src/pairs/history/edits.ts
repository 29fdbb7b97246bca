import { diffArrays } from 'diff';
import { findSentences } from '../../prose/document';
import { ASIDE, ATOM, STAND_INS } from '../../prose/flat';
import type { ProseSentence } from '../../prose/sentence';
import { alignSentences } from '../align';
import { MAX_PARAGRAPH_LENGTH, MAX_PARAGRAPH_SENTENCES } from '../limits';
import { bareText, tidy } from '../text';

/** A sentence, or the few that one was split into or joined from. */
export interface Passage {
  /** On one line, with its markup. */
  text: string;
  /** With no markup, and nothing in place of the protected spans. */
  prose: string;
  /** Code, addresses and whatever else a rewrite must keep exactly. */
  protectedSpans: string[];
}

export interface Edit {
  before: Passage;
  after: Passage;
}

/** Beyond this many added and removed items, a file was replaced, not edited. */
const MAX_EDIT_LENGTH = 1_000;
const MAX_PARSED_PARAGRAPHS = 30_000;
const LIST_ITEM = /^(?:[-*+]|\d{1,2}[.)]) /;
const LINK_DEFINITION = /^\[[^^\]][^\]]*\]: /;
const SENTENCE_END = /[.!?:](?!\w)/;

/** Parsing is slow, so only changed paragraphs are parsed, and once: one commit's result is the next one's start. */
export class EditFinder {
  private readonly parsed = new Map<string, Passage[]>();

  /** The edited sentences of two versions of a document. */
  async find(before: string, after: string, language: string): Promise<Edit[]> {
    const edits: Edit[] = [];
    const changed = replacedRuns(paragraphsOf(before), paragraphsOf(after), (paragraph) => paragraph);
    for (const paragraphs of changed.flatMap((run) => replacedRuns(...run, bareText))) {
      if (paragraphs.some((side) => side.join('').length > MAX_PARAGRAPH_LENGTH)) continue;
      const old = await this.passagesOf(paragraphs[0], language);
      const fresh = await this.passagesOf(paragraphs[1], language);
      edits.push(...replacedRuns(old, fresh, ({ text }) => text).flatMap((run) => aligned(...run)));
    }
    return edits;
  }

  private async passagesOf(paragraphs: string[], language: string): Promise<Passage[]> {
    if (this.parsed.size > MAX_PARSED_PARAGRAPHS) this.parsed.clear();
    const passages: Passage[] = [];
    for (const paragraph of paragraphs) {
      const key = `${language} ${unwrapped(paragraph)}`;
      if (!this.parsed.has(key)) {
        const { sentences } = await findSentences(paragraph, { language: quickestFor(paragraph, language) });
        this.parsed.set(key, sentences.filter(({ skipped }) => !skipped).map(passageOf));
      }
      passages.push(...this.parsed.get(key)!);
    }
    return passages;
  }
}

/** Markdown with no markup but code reads the same as plain text, whose parser is far quicker. */
function quickestFor(paragraph: string, language: string): string {
  const hasMarkup = /^[^A-Za-z]|[*_[<>\\|&~{$#`]| {2}\n|\n[^A-Za-z(]/.test(paragraph.replace(/`[^`\n]+`/g, 'x'));
  return language === 'markdown' && !hasMarkup ? 'plaintext' : language;
}

function aligned(old: Passage[], fresh: Passage[]): Edit[] {
  if (Math.max(old.length, fresh.length) > MAX_PARAGRAPH_SENTENCES) return [];
  const byText = new Map([...old, ...fresh].map((passage) => [passage.text, passage]));
  const joined = (texts: string[]): Passage => join(texts.map((text) => byText.get(text)!));
  return alignSentences(old.map(({ text }) => text), fresh.map(({ text }) => text))
    .filter(({ matched }) => matched)
    .map(({ before, after }) => ({ before: joined(before), after: joined(after) }));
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

function unwrapped(text: string): string {
  return text.replace(/\n[ \t>]*/g, ' ');
}

/** Each run of items that was replaced, with what replaced it. An item that only moved is in neither. */
function replacedRuns<T>(before: T[], after: T[], keyOf: (item: T) => string): [T[], T[]][] {
  const [old, fresh] = [before, after].map((items) => items.map(keyOf));
  const [wasThere, isThere] = [new Set(old), new Set(fresh)];
  const runs: [T[], T[]][] = [[[], []]];
  let [i, j] = [0, 0];
  for (const { removed, added, count } of diffArrays(old, fresh, { maxEditLength: MAX_EDIT_LENGTH }) ?? []) {
    if (removed) runs.at(-1)![0] = before.slice(i, i + count).filter((_, at) => !isThere.has(old[i + at]));
    else if (added) runs.at(-1)![1] = after.slice(j, j + count).filter((_, at) => !wasThere.has(fresh[j + at]));
    else runs.push([[], []]);
    if (!added) i += count;
    if (!removed) j += count;
  }
  return runs.filter((run) => run.every(({ length }) => length > 0));
}

function passageOf({ source, flat, markup, layout }: ProseSentence): Passage {
  return {
    text: tidy(layout ? unwrapped(source) : source),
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
