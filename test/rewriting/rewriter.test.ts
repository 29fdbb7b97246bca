import { describe, expect, it } from 'vitest';
import { calibrate, styleOf } from '../../src/rewriting/calibration';
import { Rewriter } from '../../src/rewriting/rewriter';

const style = { strength: 'medium', judgeThreshold: 0.8, substitutions: [], surfaceEdits: false, lengthRatio: 1 };
const SOURCE = 'The installer checks 2 disks first.';
const judge = { sameMeaning: async (pairs) => pairs.map(([, rewrite]) => (rewrite.includes('erases') ? 0.3 : 0.99)) };

/** A model that answers each round with the next list of texts, each less likely. Its tokens are character codes. */
async function rewritten(answers, options = {}) {
  const { count = 3, strength = 'medium', source = SOURCE, taught, recall = () => 0, fits = () => true } = options;
  const { chances } = options;
  const codes = (text) => [...text].map((character) => character.charCodeAt(0));
  const rounds = [];
  const paraphraser = {
    encoder: {
      source: (text, tag) => codes(`${tag} ${text}`),
      rewrite: (tokens) => String.fromCharCode(...tokens),
      pieces: () => 1,
    },
    budgetFor: () => 100,
    fits: () => true,
    recall: async (pairs) => pairs.map(recall),
    async search(requests) {
      const texts = answers[rounds.push(requests) - 1] ?? [];
      const logProbabilityAt = (rank) => (chances ? Math.log(chances[rank]) : -1 - rank);
      const found = texts.map((text, rank) => ({ tokens: codes(text), logProbability: logProbabilityAt(rank) }));
      return requests.map((_, index) => (index === 0 ? found : []));
    },
  };
  const updates = [];
  const onUpdate = (_index, { rewrites }, final) => updates.push([rewrites.length, final]);
  const subject = { masked: source, restore: (text) => text, plain: (text) => text, keepsToSelection: fits };
  const rewriter = new Rewriter(paraphraser, { ...style, ...taught }, judge);
  const [{ rewrites, skipped }] = await rewriter.rewrite([subject], { strength, count, onUpdate });
  const searches = rounds.flat();
  const prompts = searches.map((search) => String.fromCharCode(...search.source).split(' ')[0]);
  return { texts: rewrites.map(({ text }) => text), skipped, rounds, searches, prompts, updates };
}

describe('the rewriter', () => {
  it('offers neither the sentence nor the same rewrite twice, whatever their case and punctuation', async () => {
    const { texts, updates } = await rewritten([
      [
        'The installer checks 2 disks, first.',
        'First, the installer checks 2 disks.',
        'First the installer checks 2 disks.',
      ],
      ['First, the installer checks 2 disks.', 'The installer tests 2 disks first.'],
    ]);
    expect(texts).toEqual(['First, the installer checks 2 disks.', 'The installer tests 2 disks first.']);
    expect(updates).toEqual([
      [1, false],
      [2, false],
      [2, true],
    ]);
  });

  it.each([
    [SOURCE, 'was the same as the sentence'],
    ['The installer checks 3 disks first.', 'changed a number'],
    ['The installer prüft 2 disks first.', 'used a foreign word'],
    ['The installer erases 2 disks first.', 'may have changed the meaning'],
  ])('says why there is no suggestion after %s', async (answer, reason) => {
    expect(await rewritten([[answer]])).toMatchObject({
      texts: [],
      skipped: `No rewrite passed the checks: each one ${reason}.`,
    });
  });

  it('forces no unlikely rewrite on a sentence that the adapter is sure to leave', async () => {
    const [likely, unlikely] = ['The installer tests 2 disks first.', 'The installer checks 2 drives first.'];
    const sure = await rewritten([[SOURCE, likely, unlikely]], { chances: [0.92, 0.06, 0.01] });
    expect(sure.texts).toEqual([likely]);
    expect(sure.prompts).toEqual(['medium', 'strong']);
    expect((await rewritten([[SOURCE, unlikely]], { chances: [0.98, 0.01] })).skipped).toMatch(/already fits/);
    expect((await rewritten([[SOURCE, unlikely]], { chances: [0.8, 0.01] })).texts).toEqual([unlikely]);
  });

  it('searches no further once it has enough', async () => {
    const { prompts } = await rewritten([['The installer tests 2 disks first.']], { count: 1 });
    expect(prompts).toEqual(['medium', 'strong']);
  });

  it('tries a lighter rewrite after a wrong one, and discourages copying after a copy', async () => {
    const penalized = ({ searches }) => searches.map(({ penalty }) => penalty?.([84], 104) > 0);
    const afterWrong = await rewritten([['The installer checks 3 disks first.']], { strength: 'strong' });
    expect(afterWrong.prompts).toEqual(['strong', 'strong', 'medium', 'strong']);
    expect(penalized(afterWrong)).toEqual([false, true, false, false]);
    const afterCopy = await rewritten([[SOURCE]], { strength: 'strong' });
    expect(afterCopy.prompts).toEqual(['strong', 'strong', 'strong', 'strong']);
    expect(penalized(afterCopy)).toEqual([false, true, true, true]);
  });

  it('keeps looking for a rewrite of the selection alone, and falls back on the whole sentence', async () => {
    const [whole, part] = ['First, the installer tests 2 disks.', 'The installer tests 2 disks first.'];
    const options = { count: 1, fits: (text) => text === part };
    expect((await rewritten([[whole, part]], options)).texts).toEqual([part]);
    expect((await rewritten([[whole], [part]], options)).texts).toEqual([whole, part]);
    expect((await rewritten([[whole, 'First, the installer checks 2 disks.']], options)).texts).toEqual([whole]);
  });
});

describe('ranking', () => {
  const source = 'When the copy is done, the installer checks the free space on each of the disks in turn.';
  const oneWord = source.replace('checks', 'tests');
  const threeWords = oneWord.replace('done', 'over').replace('When', 'Once');
  const reordered = 'The installer checks the free space on each of the disks in turn when the copy is done.';
  const best = async (texts, options) => (await rewritten([texts], { source, ...options })).texts[0];

  it('prefers the change that was asked for', async () => {
    expect(await best([oneWord, reordered, threeWords], { strength: 'light' })).toBe(threeWords);
    expect(await best([oneWord, threeWords, reordered], { strength: 'medium' })).toBe(reordered);
  });

  it('asks no more change of an adapter than its own pairs showed', async () => {
    const taught = { strength: 'light', leastChange: 0.05 };
    expect(await best([oneWord, threeWords], { strength: 'light', taught })).toBe(oneWord);
  });

  it('prefers a rewrite from which the model can tell the source', async () => {
    const recall = ({ rewrite }) => (rewrite === oneWord ? -0.5 : -0.2);
    const other = source.replace('checks', 'verifies');
    expect(await best([oneWord, other], { recall })).toBe(other);
  });

  it('does not hold a taught edit against a rewrite', async () => {
    const recall = (pair) => (pair.source === pair.rewrite ? 0 : -1);
    const taught = { substitutions: [['checks', 'tests']] };
    expect(await best([source.replace('checks', 'verifies'), oneWord], { recall, taught })).toBe(oneWord);
  });
});

describe('calibration', () => {
  const encoder = { mask: (pair) => pair, pieces: () => 1 };
  const pairsWith = (verb) =>
    ['old', 'new', 'spare', 'main'].map((kind) => ({
      source: `The installer checks the ${kind} disk.`,
      target: `The installer ${verb} the ${kind} disk.`,
    }));

  it.each([
    ['tests', 0.8],
    ['erases', 0.27],
  ])("passes the user's own habit of writing %s", async (verb, threshold) => {
    const pairs = pairsWith(verb);
    const { style: learned, rejectedTargets } = await calibrate(styleOf(pairs, encoder), pairs, encoder, judge);
    expect(learned).toMatchObject({
      strength: 'light',
      leastChange: expect.closeTo(1 / 6),
      substitutions: [['checks', verb]],
      judgeThreshold: expect.closeTo(threshold),
    });
    expect(rejectedTargets).toEqual({ rejected: 0, checked: 4 });
  });

  it('counts the targets that would still be rejected', async () => {
    const pairs = [...pairsWith('tests'), { source: 'Wait 5 minutes for it.', target: 'Wait 6 minutes for it.' }];
    expect((await calibrate(styleOf(pairs, encoder), pairs, encoder, judge)).rejectedTargets).toEqual({
      rejected: 1,
      checked: 5,
    });
  });
});
