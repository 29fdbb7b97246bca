// The whole pipeline with the shipped adapter, the real backbone and the real judge.
import { tmpdir } from 'node:os';
import { resolve } from 'node:path';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { paraphrase } from '../../src/jobs/paraphrase';
import { bareText } from '../../src/pairs/text';

function run(text, request = {}, context = {}) {
  return paraphrase(
    { text, count: 2, ...request },
    {
      workspace: tmpdir(),
      resources: resolve('resources'),
      runtime: { device: 'cpu' },
      emit: () => undefined,
      signal: new AbortController().signal,
      ...context,
    },
  );
}

/** Every suggestion for the only sentence. There must be some, so that no check passes for want of any. */
async function suggestions(text, request = {}) {
  const { sentences } = await run(text, request);
  expect(sentences).toHaveLength(1);
  expect(sentences[0].skipped).toBeUndefined();
  expect(sentences[0].suggestions).not.toEqual([]);
  return sentences[0].suggestions.map((suggestion) => suggestion.text);
}

const selecting = (text, part) => ({ selection: { start: text.indexOf(part), end: text.indexOf(part) + part.length } });

describe('a sentence', () => {
  it('gets suggestions that differ from it and from each other', async () => {
    const source = 'The installer checks free disk space first.';
    const texts = [source, ...(await suggestions(source, { count: 3 }))].map(bareText);
    expect(new Set(texts).size).toBe(4);
  });

  it.each([
    ['Order RX-700041 ships 12.5 kg by 2031-04-09.', {}, [/RX-700041/, /12\.5 kg/, /2031-04-09/]],
    ['Do not unplug the drive unless the light is off.', {}, [/not|n't|never|only/i, /unless|only|if/i]],
    ['Ask NASA whether iOS can run .NET apps.', {}, [/NASA/, /iOS/, /(^| )\.NET/]],
    ['Hi {guest}, %d of your {{ kind }} files expired.', {}, [/\{guest\}/, /%d/, /\{\{ kind \}\}/]],
    ['The organisation analysed the colour data.', {}, [/^(?!.*(organiz|analyz|color))/]],
    ['You can utilize the shared cache to speed up a build.', { keep: ['utilize'] }, [/utilize/]],
  ])('keeps what it must in: %s', async (source, request, patterns) => {
    for (const text of await suggestions(source, request)) {
      for (const pattern of patterns) expect(text).toMatch(pattern);
    }
  });

  it('changes more as the strength rises', async () => {
    const text = [
      'The installer checks the free disk space before it copies any files.',
      'Many customers were unhappy because the update removed their saved settings.',
      'We measured the temperature of each sample twice to reduce the error.',
    ].join(' ');
    const changed = async (strength) =>
      (await run(text, { strength, count: 1 })).sentences.reduce(
        (total, { suggestions: [best] }) => total + best.change,
        0,
      );
    expect(await changed('strong')).toBeGreaterThan(1.5 * (await changed('light')));
  });

  it('of 90 words is rewritten to its end', async () => {
    const source =
      'When the quarter ends, the finance team collects the receipts from every regional office, compares them with ' +
      'the entries in the ledger, asks the managers to explain any payment that has no receipt, and writes a short summary of ' +
      'the differences for the director, who then decides which of the offices need a visit, which of the payments should be ' +
      'reported to the board, and which of the old procedures must be replaced, so that everything is corrected, signed and ' +
      'stored in the central archive before the audit closes.';
    for (const text of await suggestions(source, { strength: 'light', count: 1 })) {
      expect(text).toMatch(/audit.*\.$/);
      expect(text.split(' ').length).toBeGreaterThan(75);
    }
  });
});

describe('a document', () => {
  it('gives each sentence its own result, in order', async () => {
    const sources = ['Stop the pump.', 'Dr. Osei checks it, e.g. for leaks.', 'Then log the result.'];
    const { sentences, text } = await run(sources.join(' '), { count: 1 });
    expect(sentences.map(({ source }) => source)).toEqual(sources);
    expect(text).toBe(sentences.map(({ source, suggestions: [best] }) => best?.text ?? source).join(' '));
    for (const sentence of sentences) expect(sentence.skipped === undefined).toBe(sentence.suggestions.length > 0);
  });

  it('keeps its Markdown and line endings', async () => {
    const [head, tail] = [
      '---\r\ntitle: Read this first\r\n---\r\n\r\n## Setup\r\n\r\n- ',
      '\r\n\r\n```sh\r\nmake the thing now\r\n```\r\n',
    ];
    const item =
      'You should read the [install guide](https://example.com/a_b) before you run `make all` on a **shared** server.';
    const { text } = await run(head + item + tail, { count: 1 });
    expect(text.startsWith(head) && text.endsWith(tail)).toBe(true);
    const rewritten = text.slice(head.length, -tail.length);
    expect(rewritten).not.toBe(item);
    for (const markup of [/\[[\w ]+\]\(https:\/\/example\.com\/a_b\)/, /`make all`/, /\*\*[\w ]+\*\*/])
      expect(rewritten).toMatch(markup);
  });

  it('keeps its LaTeX', async () => {
    const source = String.raw`\item Error drops 4\% when $k<n$~\cite{ab21}. % recheck`;
    const { text } = await run(source, { language: 'latex', count: 1 });
    expect(text).not.toBe(source);
    for (const piece of [/^\\item /, /4\\%/, /\$k<n\$/, /~\\cite\{ab21\}/, / % recheck$/]) expect(text).toMatch(piece);
  });

  it("keeps a chatbot's entity labels", async () => {
    const source = '- move [two seats](count) to [Friday](day)\n';
    const { text } = await run(source, { language: 'yaml', count: 1 });
    expect(text).not.toBe(source);
    for (const label of [/\[[\w ]+\]\(count\)/, /\[Friday\]\(day\)/]) expect(parse(text)[0]).toMatch(label);
  });

  it.each([
    ['Der Bericht kommt morgen.', /English/],
    ['明日は休みです。', /English/],
    ['   ', /No prose/],
    ['---', /No prose/],
  ])('is left alone with a notice: %s', async (text, notice) => {
    expect(await run(text)).toMatchObject({ text, sentences: [], notice: expect.stringMatching(notice) });
  });

  it('changes only the selected sentence, after emoji', async () => {
    const text = '🧑‍🔬 Café note. The test passed 🎉 today.';
    const result = await run(text, selecting(text, 'The test passed 🎉 today.'));
    expect(result.text).not.toBe(text);
    expect(result.text).toMatch(/^🧑‍🔬 Café note\. .*🎉/);
  });

  it('changes only the selected words', async () => {
    const text = 'You can make use of the cache.';
    const result = await run(text, { ...selecting(text, 'make use of'), count: 3 });
    expect(result.sentences[0].source).toBe('make use of');
    expect(result.text).toMatch(/^You can (?!make use of).+ the cache\.$/);
  });

  it('of 3,000 words reports progress and can be cancelled', async () => {
    const controller = new AbortController();
    const progress = [];
    const emit = (event) =>
      event.stage === 'Paraphrasing' && progress.push([event.done, event.total]) && controller.abort();
    const text = 'The installer checks the free disk space before copying files.\n\n'.repeat(300);
    await expect(run(text, { count: 1 }, { emit, signal: controller.signal })).rejects.toMatchObject({
      code: 'cancelled',
    });
    expect(progress).toEqual([[1, 300]]);
  });
});

describe('the shipped styles', () => {
  it('concise shortens a wordy sentence', async () => {
    const source = 'In order to finish the installation, it will be necessary for you to restart your computer.';
    const [best] = await suggestions(source, { adapter: 'concise', count: 1 });
    expect(best).toMatch(/restart/i);
    expect(best.length).toBeLessThan(0.8 * source.length);
  });

  it.each([
    ['plain', 'Residents are required to obtain a permit prior to commencing construction.', /obtain|prior|commenc/],
    ['formal', "We can't fix the printer today, so we'll get back to you later.", /can't|we'll/],
  ])('%s drops the words of the other register', async (adapter, source, unwanted) => {
    expect((await suggestions(source, { adapter, count: 1 }))[0]).not.toMatch(unwanted);
  });
});
