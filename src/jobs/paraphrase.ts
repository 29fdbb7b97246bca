import { findSentences, narrowToFocus, type ProseSentence } from '../prose/document';
import { refuseLongText } from '../prose/limits';
import { DEFAULT_ADAPTER } from '../protocol/adapters';
import type { JobContext } from '../protocol/jobs';
import type { ParaphraseRequest, ParaphraseResult, SentenceResult } from '../protocol/rewriting';
import { Rewriter, type Outcome } from '../rewriting/rewriter';
import { findAdapter } from '../workspace/adapters';
import { loadBackbone, loadEngine, loadJudge, loadParaphraser } from './loaded';
import { requireWhole } from './options';
import { applyBest, subjectOf } from './sentences';

const DEFAULT_COUNT = 3;
const MAX_COUNT = 50;

export async function paraphrase(request: ParaphraseRequest, context: JobContext): Promise<ParaphraseResult> {
  const { emit, signal } = context;
  const count = requireWhole('The count', request.count ?? DEFAULT_COUNT, 1, MAX_COUNT);
  refuseLongText(request.text, request.selection);
  const adapter = findAdapter(context, request.adapter ?? DEFAULT_ADAPTER);
  const { backbone, style } = adapter.metadata;
  const strength = request.strength ?? style.strength;
  const { tokenizer } = await loadBackbone(backbone.name, backbone.commit, context);
  const { sentences, notice } = await findSentences(request.text, {
    language: request.language ?? 'markdown',
    selection: request.selection,
    keep: request.keep,
    canEncode: tokenizer.canEncode,
  });

  const results = sentences.map((sentence) => resultOf(sentence, { rewrites: [], skipped: sentence.skipped }));
  emit({ type: 'sentences', sentences: results });
  const wanted = [...sentences.entries()].filter(([, { skipped }]) => !skipped);
  if (wanted.length > 0) {
    emit({ type: 'device', device: (await loadEngine('decoding', context)).device });
    const rewriter = new Rewriter(await loadParaphraser(adapter, context), style, await loadJudge(context));
    let done = 0;
    await rewriter.rewrite(
      wanted.map(([, sentence]) => subjectOf(sentence)),
      {
        strength,
        count,
        signal,
        onUpdate(place, outcome, final) {
          const [index, sentence] = wanted[place];
          results[index] = resultOf(sentence, outcome);
          emit({ type: 'sentence', index, sentence: results[index], final });
          if (final) emit({ type: 'progress', stage: 'Paraphrasing', done: ++done, total: wanted.length });
        },
      },
    );
  }
  return { text: applyBest(request.text, results), adapter: adapter.name, strength, sentences: results, notice };
}

/** Where part of a sentence is selected, rewrites of only that part win. Failing those, the whole is offered. */
function resultOf(sentence: ProseSentence, { rewrites, skipped }: Outcome): SentenceResult {
  const { source, start, end, focus } = sentence;
  const suggestions = rewrites.map(({ text, change, meaning }) => ({ text, change, meaning }));
  const narrowed = suggestions.flatMap((suggestion) => {
    const text = narrowToFocus(sentence, suggestion.text);
    return text === undefined ? [] : [{ ...suggestion, text }];
  });
  if (focus && narrowed.length > 0) {
    return { source: source.slice(focus.start - start, focus.end - start), ...focus, suggestions: narrowed };
  }
  return { source, start, end, suggestions, skipped, widened: focus && suggestions.length > 0 ? true : undefined };
}
