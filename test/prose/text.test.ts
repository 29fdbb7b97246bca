import { describe, expect, test } from 'vitest';
import { isEnglish } from '../../src/prose/english';
import { languageOfFile } from '../../src/prose/languages';
import { keepsMarkers, markersOf, withoutMarkers } from '../../src/prose/markers';
import { maskPair } from '../../src/prose/pair';
import { splitSentences } from '../../src/prose/sentences';
import { change, words } from '../../src/prose/words';
import { maskedOf } from './helpers';

const ascii = (character) => character < '\x7f' || character === '£';

describe('words', () => {
  test('a contraction and a span are one word each, and paired markers none', () => {
    expect(words("Don't ⟦12|open ⟦3⟧|⟧, café 42.")).toEqual(["Don't", 'open', '⟦3⟧', 'café', '42']);
  });

  test.each([
    ['Stop the pump.', 'stop the PUMP!', 0],
    ['a b c d', 'a x c d', 0.25],
    ['a b', 'b a', 0.5],
    ['a b', 'c', 1],
    ['', '', 0],
  ])('change from "%s" to "%s"', (a, b, expected) => expect(change(a, b)).toBeCloseTo(expected));
});

describe('markers', () => {
  const source = 'See ⟦1|the ⟦2⟧ guide|⟧ or ⟦3⟧.';

  test('are listed with their nesting, and removed', () => {
    expect(markersOf(source)).toEqual([
      { id: 1, paired: true }, { id: 2, paired: false, parent: 1 }, { id: 3, paired: false },
    ]);
    expect(withoutMarkers('See ⟦1|the ⟦2⟧ guide|⟧.')).toBe('See the guide.');
  });

  test('may move', () => expect(keepsMarkers(source, 'Try ⟦3⟧ or ⟦1|the guide to ⟦2⟧|⟧.')).toBe(true));

  test.each([
    'See ⟦1|the ⟦2⟧ guide|⟧.',
    'See ⟦1|the ⟦2⟧ guide|⟧ or ⟦3⟧ ⟦3⟧.',
    'See ⟦1|the guide|⟧ ⟦2⟧ or ⟦3⟧.',
    'See ⟦3⟧ or ⟦1|the ⟦2⟧ guide.',
    'See |⟧ ⟦3⟧ ⟦1|the ⟦2⟧ guide.',
    'See ⟦1|the ⟦2⟧ guide|⟧ or ⟦3|it|⟧.',
    'See ⟦1|the ⟦2⟧ guide|⟧ or ⟦3⟧ ⟦4⟧.',
    'See ⟦1|the ⟦2⟧ guide|⟧ or ⟦3⟧ ⟦.',
  ])('are damaged in %s', (rewrite) => expect(keepsMarkers(source, rewrite)).toBe(false));
});

test.each([
  [['Stop the pump.', 'Dr. Osei checks it, e.g. for leaks.', 'Then log the result.']],
  [['See Fig. 2 and Eq. 3 by J. Doe et al. (2020).', 'It costs 3.5 dollars in the U.S. Senate.']],
  [['Bring pens, paper etc.', 'The rest is here!', 'Is it?', '42 people came.']],
  [['He said "Stop. Now."', 'We did (all of us. Really).', 'iOS agrees.']],
  [['An "unclosed quote ends here.', 'The next one stands alone.']],
  [['stop the pump.', 'then log it.']],
  [['1. Open the valve... slowly.', 'Run .NET apps.']],
])('splits %j', (sentences) => {
  const text = ` ${sentences.join('  ')}\n`;
  expect(splitSentences(text).map(({ start, end }) => text.slice(start, end))).toEqual(sentences);
});

describe('masking', () => {
  test.each([
    ['Order RX-700041 ships 12.5 kg by 2031-04-09.', 'Order ⟦1⟧ ships 12.5 kg by ⟦2⟧.'],
    ['Ask NASA whether iOS can run .NET apps.', 'Ask NASA whether ⟦1⟧ can run ⟦2⟧ apps.'],
    ['Hi {guest}, %d of your {{ kind }} files expired.', 'Hi ⟦1⟧, ⟦2⟧ of your ⟦3⟧ files expired.'],
    ['Pay $5 or $6, 5% of it, for the 3rd 10-minute slot and/or £5m.',
      'Pay $5 or $6, 5% of it, for the 3rd 10-minute slot and/or ⟦1⟧.'],
    ['Read **the [big guide](http://a.example/c) now** or `Vec`s.', 'Read ⟦1|the ⟦2|big guide|⟧ now|⟧ or ⟦3⟧.'],
    ['Read [the guide](http://a.example/x_(y)) now.', 'Read ⟦1|the guide|⟧ now.'],
    ['Type X1 [sic] in src/a.ts, /etc/hosts or https://a.example/x_(y).', 'Type ⟦1⟧ ⟦2⟧ in ⟦3⟧, ⟦4⟧ or ⟦5⟧.'],
    ['Call max_len, os.path or run() with --dry-run, e.g. twice.', 'Call ⟦1⟧, ⟦2⟧ or ⟦3⟧ with ⟦4⟧, e.g. twice.'],
    ['A naïve 🧑‍🔬 won’t say “no” to ⟦1⟧.', 'A ⟦1⟧ ⟦2⟧ won\'t say "no" to ⟦3⟧.'],
    ['If $k<n$ then <b>stop here</b> &amp; wait.', 'If ⟦1⟧ then ⟦2|stop here|⟧ & wait.'],
    ['It is un**believ**able to see.', 'It is ⟦1⟧ to see.'],
  ])('%s, in a document and in a pair', async (text, masked) => {
    expect(await maskedOf(text, 'markdown', { canEncode: ascii })).toEqual([masked]);
    if (!text.includes('un**')) expect(maskPair(text, text, ascii)).toEqual({ source: masked, target: masked });
  });

  test('LaTeX is masked alike in a document and in a pair', async () => {
    const text = 'Error drops 4\\% in \\emph{all the} runs~\\cite{x}, see Figure~\\ref{a} and set~$A$.';
    const masked = 'Error drops 4% in ⟦1|all the|⟧ runs ⟦2⟧, see ⟦3⟧ and set ⟦4⟧.';
    expect(await maskedOf(text, 'latex')).toEqual([masked]);
    expect(maskPair(text, text, ascii).source).toBe(masked);
  });

  test('a pair shares markers for identical spans, and keeps changed ones as text', () => {
    expect(maskPair('Use `a` and `b`, not *c* or `old`.', 'Use `b`, `a` and `a`, not **c** or `new`.', ascii)).toEqual({
      source: 'Use ⟦1⟧ and ⟦2⟧, not *c* or `old`.',
      target: 'Use ⟦2⟧, ⟦1⟧ and `a`, not **c** or `new`.',
    });
  });

  test('locked terms match whole words in any case, across lines', async () => {
    const keep = ['smart sync', 'C++ (beta)', 'art', ' '];
    expect(await maskedOf('Smart\nSync starts C++ (beta) on smart syncs.', 'markdown', { keep }))
      .toEqual(['⟦1⟧ starts ⟦2⟧ on ⟦3⟧.']);
  });
});

test.each([
  ['Der Bericht kommt morgen.', false],
  ['Le rapport arrive demain.', false],
  ['El informe llega mañana.', false],
  ['Il rapporto arriva domani.', false],
  ['Отчёт будет завтра.', false],
  ['Los Angeles traffic worsens.', true],
  ['Non-operator symbols', true],
  ['Café opens early.', true],
  ['Plants die without water.', true],
  ['Ludwig van Beethoven met de Gaulle.', true],
])('"%s" is English: %s', (text, expected) => expect(isEnglish(text)).toBe(expected));

test.each([
  ['a/paper.TEX', 'latex'], ['.git/COMMIT_EDITMSG', 'git-commit'], ['nlu.yml', 'yaml'], ['README', 'markdown'],
])('%s is %s', (path, language) => expect(languageOfFile(path)).toBe(language));
