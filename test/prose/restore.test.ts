import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { findSentences, narrowToFocus, plainText, restore } from '../../src/prose/document';
import { maskedOf, rangeOf, restored, rewritten } from './helpers';

test('LaTeX keeps its command, escape, maths, tie, citation and comment', async () => {
  const text = '\\item Error drops 4\\% when $k<n$~\\cite{ab21}. % recheck';
  expect(await maskedOf(text, 'latex')).toEqual(['Error drops 4% when ⟦1⟧ ⟦2⟧.']);
  expect(await rewritten(text, 'latex', () => 'When ⟦1⟧ ⟦2⟧, error falls by 4%.'))
    .toBe('\\item When $k<n$~\\cite{ab21}, error falls by 4\\%. % recheck');
});

test('labelled entities survive, and the YAML still parses', async () => {
  const text = '- move [two seats](count) to [Friday](day)\n';
  const result = await rewritten(text, 'yaml', () => 'shift ⟦1⟧ over to ⟦2⟧');
  expect(parse(result)).toEqual(['shift [two seats](count) over to [Friday](day)']);
});

test.each([
  ['markdown', 'It’s a “fine” day.', 'The "day" isn\'t \'bad\'.', 'The “day” isn’t ‘bad’.'],
  ['markdown', 'It is a fine day.', "It's *not* <bad>.", "It's \\*not\\* \\<bad>."],
  ['markdown', 'Use **the big one** now.', 'Take ⟦1| the large one |⟧ now.', 'Take **the large one** now.'],
  ['markdown', 'It takes an `int` here.', 'Here it wants a ⟦1⟧.', 'Here it wants an `int`.'],
  ['markdown', 'Hi {guest}, %d files expired.', '⟦2⟧ files expired, ⟦1⟧.', '%d files expired, {guest}.'],
  ['latex', 'Cats and dogs play.', 'Cats & "dogs" play 5%.', "Cats \\& ``dogs'' play 5\\%."],
  ['latex', 'Lee et al.\\ use the set~$A$.', 'The set ⟦1⟧ is what Lee et al. use.',
    'The set~$A$ is what Lee et al.\\ use.'],
  ['latex', 'We use it% why\n, they say.', 'We use it ⟦1⟧ they say.', 'We use it % why\n they say.'],
  ['latex', 'We use \\index{a}apples here.', 'Here we use ⟦1⟧ apples.', 'Here we use \\index{a}apples.'],
  ['html', '<p>Cats and dogs play.</p>', 'Cats & <dogs> play.', 'Cats &amp; &lt;dogs&gt; play.'],
  ['python', "x = 'It is not here.'", "It isn't \"here\".", "It isn\\'t \"here\"."],
  ['json', '["It is not here."]', 'It isn\'t "here".', 'It isn\'t \\"here\\".'],
  ['yaml', "a: 'It is not here.'", "It isn't here.", "It isn''t here."],
])('%s: %s is written back', async (language, text, rewrite, expected) => {
  expect(await restored(text, language, rewrite)).toBe(expected);
});

test.each([
  ['a lost marker', 'markdown', 'Run `a` on `b`.', 'Run ⟦1⟧ on it.'],
  ['a marker that touches a word', 'markdown', 'Run `a` on `b`.', 'Run ⟦1⟧s on ⟦2⟧.'],
  ['reordered placeholders', 'markdown', 'Copied %d files to %s.', 'To ⟦2⟧ went ⟦1⟧ files.'],
  ['reordered braces', 'rust', '"Copied {} files to {:?}."', 'To ⟦2⟧ went ⟦1⟧ files.'],
  ['a new list item', 'markdown', 'It came in 1999.', '1999. It came then.'],
  ['a link made an image', 'markdown', 'Now see [the guide](a).', 'Look!⟦1|the guide|⟧.'],
  ['a citation with no word before it', 'latex', 'It works well~\\cite{a}.', '⟦1⟧ shows it works.'],
  ['a colon in a plain scalar', 'yaml', 'a: it is simply this', 'it is: this'],
  ['a comma in a flow list', 'yaml', 'a: [help me please]', 'please, help me'],
  ['a quote in a raw string', 'shellscript', "echo 'It is not here.'", "It isn't here."],
  ['a new placeholder', 'c', '"It is ten percent done."', 'It is 10% done.'],
  ['the end of a comment', 'c', '/* It is not here. */', 'It is */ gone.'],
  ['the loss of a literal block', 'restructuredtext', 'Run it like this::\n\n  a', 'Run it so.'],
])('refuses %s', async (_, language, text, rewrite) => {
  expect(await restored(text, language, rewrite)).toBeUndefined();
});

describe('wrapping', () => {
  const longer = (masked) => masked.replace('checks', 'very carefully examines');

  test('keeps the width, prefix and line ending', async () => {
    const text = '> - The installer first\r\n>   checks the free disk\r\n>   space. Then it starts.\r\n';
    expect(await rewritten(text, 'markdown', longer)).toBe(
      '> - The installer first\r\n>   very carefully\r\n>   examines the free disk\r\n>   space. Then it starts.\r\n',
    );
  });

  test('continues a comment', async () => {
    expect(await rewritten('  // The installer checks the\n  // free disk space.\n', 'go', longer))
      .toBe('  // The installer very\n  // carefully examines the\n  // free disk space.\n');
  });

  test('leaves one sentence a line alone', async () => {
    expect(await rewritten('It checks the disk.\nThen it starts up.\n', 'markdown', longer))
      .toBe('It very carefully examines the disk.\nThen it starts up.\n');
  });

  test('starts no line with what would begin a list', async () => {
    expect(await restored('One two three\nfour five.', 'markdown', 'Six two three - four.'))
      .toBe('Six two three -\nfour.');
  });
});

describe('a selection inside a sentence', () => {
  const narrowed = async (text, part, rewrite) => {
    const { sentences: [sentence] } =
      await findSentences(text, { language: 'markdown', selection: rangeOf(text, part) });
    expect(sentence.focus).toEqual(rangeOf(text, part.trim()));
    return narrowToFocus(sentence, restore(sentence, rewrite));
  };
  const text = 'Go on. You can make use of the cache.';

  test('is replaced alone', async () => {
    expect(await narrowed(text, 'make use of ', 'You can use the cache.')).toBe('use');
  });

  test('is not when other words change', async () => {
    expect(await narrowed(text, 'make use of', 'You may use the cache.')).toBeUndefined();
  });

  test('is replaced alone when only line breaks move', async () => {
    expect(await narrowed('> You can make use of\n> the cache.', 'make use of', 'You can use the cache.')).toBe('use');
  });
});

test('the judge reads code and link text, but no markup', async () => {
  const { sentences: [sentence] } =
    await findSentences('Run `ls -l` or [the tool](x)[^1], {name}.', { language: 'markdown' });
  expect(plainText(sentence, sentence.masked)).toBe('Run ls -l or the tool, name.');
});
