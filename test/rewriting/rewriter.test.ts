import { describe, expect, it } from 'vitest';
import { calibrate, styleOf } from '../../src/rewriting/calibration';
import { Rewriter } from '../../src/rewriting/rewriter';

const style = { strength: 'medium', judgeThreshold: 0.8, substitutions: [], surfaceEdits: false, lengthRatio: 1 };
const SOURCE = 'The installer checks 2 disks first.';
const judge = { sameMeaning: async (pairs) => pairs.map(([, rewrite]) => (rewrite.includes('erases') ? 0.3 : 0.99)) };

/** A model that answers each search with the next list of texts. Its tokens are character codes. */
async function rewritten(answers, count = 3, strength = 'medium') {
  const codes = (text) => [...text].map((character) => character.charCodeAt(0));
  const searches = [];
  const paraphraser = {
    encoder: { source: (text, tag) => codes(`${tag} ${text}`), rewrite: (tokens) => String.fromCharCode(...tokens) },
    budgetFor: () => 100,
    fits: () => true,
    search: async (requests) =>
      requests.map((request) =>
        (answers[searches.push(request) - 1] ?? []).map((text, rank) => ({
          tokens: codes(text),
          logProbability: -rank * text.length,
        })),
      ),
  };
  const updates = [];
  const onUpdate = (_index, { rewrites }, final) => updates.push([rewrites.length, final]);
  const subject = { masked: SOURCE, restore: (text) => text, plain: (text) => text };
  const [{ rewrites, skipped }] = await new Rewriter(paraphraser, style, judge).rewrite([subject], {
    strength,
    count,
    onUpdate,
  });
  const prompts = searches.map(({ source }) => String.fromCharCode(...source).split(' ')[0]);
  return { texts: rewrites.map(({ text }) => text), skipped, searches, prompts, updates };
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

  it('searches no further once it has enough', async () => {
    expect((await rewritten([['The installer tests 2 disks first.']], 1)).searches).toHaveLength(1);
  });

  it('tries a lighter rewrite after a wrong one, and discourages copying after a copy', async () => {
    const afterWrong = await rewritten([['The installer checks 3 disks first.']], 1, 'strong');
    expect(afterWrong.prompts).toEqual(['strong', 'medium', 'strong']);
    expect(afterWrong.searches[1].penalty).toBeUndefined();
    const afterCopy = await rewritten([[SOURCE]], 1, 'strong');
    expect(afterCopy.prompts).toEqual(['strong', 'strong', 'strong']);
    expect(afterCopy.searches[1].penalty(['T'.charCodeAt(0)], 'h'.charCodeAt(0))).toBeGreaterThan(0);
  });
});

describe('calibration', () => {
  const encoder = { mask: (pair) => pair };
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
