import { findSentences } from '../prose/document';
import type { StyleProfile } from '../protocol/adapters';
import type { JobContext } from '../protocol/jobs';
import type { Strength } from '../protocol/rewriting';
import type { Paraphraser } from '../rewriting/paraphraser';
import { Rewriter } from '../rewriting/rewriter';
import { loadJudge } from './loaded';
import { applyBest, subjectOf } from './sentences';

/** What the user would be offered for each source of a file of pairs. A sentence with no suggestion stays as it is. */
export async function offeredFor(
  sources: string[],
  system: { paraphraser: Paraphraser; style: StyleProfile; strength: Strength },
  context: JobContext,
  stage: string,
): Promise<string[]> {
  const { paraphraser, style, strength } = system;
  const { canEncode } = paraphraser.generator.backbone.tokenizer;
  const documents = [];
  for (const source of sources) {
    const { sentences } = await findSentences(source, { language: 'markdown', canEncode });
    documents.push(sentences.filter(({ skipped }) => !skipped));
  }

  const subjects = documents.flat().map(subjectOf);
  let done = 0;
  const outcomes = await new Rewriter(paraphraser, style, await loadJudge(context)).rewrite(subjects, {
    strength,
    count: 1,
    signal: context.signal,
    onUpdate(_index, _outcome, final) {
      if (final) context.emit({ type: 'progress', stage, done: ++done, total: subjects.length });
    },
  });
  let next = 0;
  return documents.map((sentences, index) =>
    applyBest(sources[index], sentences.map((sentence) => ({ ...sentence, suggestions: outcomes[next++].rewrites }))));
}
