import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findSentences, restore } from '../../src/prose/document';
import { FAMILIES } from '../../src/prose/formats/code';
import { maskedOf, rewritten } from './helpers';

// Prose and protected text are drawn from the same words, and each prose word is flagged with "§" while generating.
// So the right result is known without asking the code under test.
const WORDS = ['pump', 'valve', 'opens', 'water', 'tank', 'the', 'with'];
const word = fc.constantFrom(...WORDS);
const hidden = fc.array(word, { minLength: 2, maxLength: 4 }).map((words) => words.join(' '));
const prose = word.map((text) => `§${text}`);

const lines = (first, rest) => (text) => first + text.replaceAll('\n', `\n${rest}`);
const around = (open, close) => (text) => open + text + close;
const SYNTAX = {
  markdown: {
    atoms: [around('`', '`'), around('$', '$'), around('![', '](a.png)'), around('{{ ', ' }}'), around('<kbd>',
      '</kbd>')],
    pairs: [around('**', '**'), around('_', '_'), around('[', '](http://a.example/pump "the tank")'), around('<b>',
      '</b>')],
    blocks: [lines('', ''), lines('> ', '> '), lines('- ', '  '), lines('1. > ', '   > ')],
    code: [around('```\n', '\n```'), around('<!-- ', ' -->'), around('$$\n', '\n$$')],
  },
  latex: {
    atoms: [around('$', '$'), around('\\texttt{', '}'), around('\\verb|', '|'), around('\\citet{', '}')],
    pairs: [around('\\emph{', '}'), around('{\\bf ', '}'), around('\\href{pump}{', '}')],
    blocks: [lines('', ''), lines('\\item ', '  '), around('\\caption{', '}'), around('', ' % the pump')],
    code: [around('\\begin{align}\n', '\n\\end{align}'), around('\\[', '\\]'), around('% ', '')],
  },
  restructuredtext: {
    atoms: [around('``', '``'), around(':ref:`', '`'), around('`', '`_')],
    pairs: [around('**', '**'), around('*', '*')],
    blocks: [lines('', ''), lines('- ', '  '), lines('.. note:: ', '   ')],
    code: [around('.. code::\n\n   ', ''), around('.. ', '')],
  },
  html: {
    atoms: [around('<code>', '</code>'), around('<img alt="', '">')],
    pairs: [around('<em>', '</em>'), around('<a title="the pump">', '</a>')],
    blocks: [around('<p>', '</p>'), around('<li class="pump">', '</li>')],
    code: [around('<script>', '</script>'), around('<!-- ', ' -->')],
  },
  javascript: {
    atoms: [around('`', '`'), around('{@link ', '}')],
    pairs: [around('**', '**')],
    blocks: [lines('// ', '// '), (text) => `/**\n${lines(' * ', ' * ')(text)}\n */`],
    code: [around('x = /', '/;'), around('call(', ');')],
  },
};

function documents({ atoms, pairs, blocks, code }) {
  const apply = (forms, text) => fc.tuple(fc.constantFrom(...forms), text).map(([form, inner]) => form(inner));
  const phrase = fc.array(prose, { minLength: 1, maxLength: 3 }).map((words) => words.join(' '));
  const piece =
    fc.oneof(phrase, apply(atoms, hidden), apply(pairs, phrase), fc.constantFrom('🎉', 'RX-7', '12.5', 'café’s'));
  const sentence = fc.array(fc.tuple(piece, fc.constantFrom(' ', ' ', ', ', '\n')), { maxLength: 5 })
    .map((pieces) => `Then §the ${pieces.map(([text, gap]) => `${text} §with${gap}§the `).join('')}§water.`);
  const paragraph = fc.array(sentence, { minLength: 1, maxLength: 3 }).map((sentences) => sentences.join(' '));
  return fc.tuple(
    fc.array(fc.oneof(apply(blocks, paragraph), apply(code, hidden)), { minLength: 1, maxLength: 5 }),
    fc.constantFrom('\n', '\r\n'),
  ).map(([parts, ending]) => `${parts.join('\n\n')}\n`.replaceAll('\n', ending));
}

const SETTINGS = { seed: 7, numRuns: 120 };

test.each(Object.keys(SYNTAX))('%s: everything but the prose is unchanged', async (language) => {
  const edit = (masked) => masked.replace(new RegExp(`\\b(${WORDS.join('|')})\\b`, 'g'), '$1ful');
  const unwrapped = (text) => text.replace(/(?<=\S)\r?\n(?!\r?\n)(?:[ >]|\/\/|\* )*/g, ' ');
  await fc.assert(fc.asyncProperty(documents(SYNTAX[language]), async (flagged) => {
    const text = flagged.replaceAll('§', '');
    const result = await rewritten(text, language, edit);
    expect(unwrapped(result)).toBe(unwrapped(flagged.replace(/§([a-z]+)/g, '$1ful')));
    expect(/(?<!\r)\n/.test(result)).toBe(!text.includes('\r'));
    expect(await maskedOf(result, language)).toEqual((await maskedOf(text, language)).map(edit));
  }), SETTINGS);
});

const NOISE = [
  ...'*_`~$%&#{}[]()<>|\\"\'/:-.,!=@', '\n', '\n\n', '\r\n', '\t', '    ', ' ', ' ', ' the pump ', ' Stop it now. ',
    'é', '🎉',
  '\uE002', '\uE003', '\uE004', '⟦1⟧', '|⟧', '\u00a0', '<b>', '</b>', '\\emph{', '\\section{', '](a)', '```', '// ',
    '/*', '*/',
  '"""', '- ', '> ', '&amp;', '[^1]', '<!--', '-->', 'a: ', '~\\cite{a}',
];

const DELIMITERS = [
  ...'"\'`\\\n', '// ', '# ', '-- ', '/* ', ' */', '{- ', ' -}', '<# ', ' #>', '[[', ']]', '"""', "'''", '""', '${',
  '#{', '}', 'r#"', '"#', '@"', 'R"(', ')"', '<<END\n', '\nEND\n', '= /', 'url(', '\r\n', ' Stop the pump now. ',
];

async function checkAnyText(language, parts, numRuns) {
  const texts = fc.array(fc.constantFrom(...parts), { maxLength: 40, size: 'max' }).map((chosen) => chosen.join(''));
  let found = 0;
  await fc.assert(fc.asyncProperty(texts, async (text) => {
    let end = 0;
    for (const sentence of (await findSentences(text, { language })).sentences) {
      found++;
      expect(sentence.start).toBeGreaterThanOrEqual(end);
      end = sentence.end;
      expect(sentence.source).toBe(text.slice(sentence.start, end));
      expect([sentence.source, undefined]).toContain(restore(sentence, sentence.masked));
    }
  }), { ...SETTINGS, numRuns });
  expect(found).toBeGreaterThan(0);
}

test.each([...Object.keys(SYNTAX), 'mdx', 'plaintext', 'git-commit', 'yaml', 'json', 'python', 'ruby'])(
  '%s: any text gives ordered sentences that restore to themselves or are refused',
  (language) => checkAnyText(language, NOISE, 300),
);

test.each(Object.keys(FAMILIES).map((ids) => ids.split(' ')[0]))(
  '%s and its family: so does any mix of quotes and comment marks',
  (language) => checkAnyText(language, [...DELIMITERS, ...DELIMITERS, ...NOISE], 100),
);
