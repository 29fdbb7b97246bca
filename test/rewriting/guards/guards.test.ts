import { describe, expect, test } from 'vitest';
import { damage, DAMAGE_KINDS } from '../../../bench/quality/damage';
import { checkRewrite, sameWording } from '../../../src/rewriting/guards/check';
import { matchSpelling } from '../../../src/rewriting/spelling';
import { learnStyle } from '../../../src/rewriting/style';

const plain = { substitutions: [], surfaceEdits: false, lengthRatio: 1 };
/** With a vocabulary that knows every word. */
const check = (source, rewrite, style) => checkRewrite(source, rewrite, style, () => 1);
const taught = (...substitutions) => ({ ...plain, substitutions });
const pairsOf = (...rows) => rows.map(([source, target]) => ({ source, target }));

const ORDER = 'Order ⟦1⟧ ships 12.5 kg by ⟦2⟧.';
const DRIVE = 'Do not unplug the drive unless the light is off.';
const NASA = 'Ask NASA whether ⟦1⟧ can run ⟦2⟧ apps.';

describe('checkRewrite', () => {
  test.each([
    [ORDER, 'Order ⟦1⟧ ships 12.5 kg.', 'markup'],
    [ORDER, 'Order ⟦1⟧ ships 12.6 kg by ⟦2⟧.', 'number'],
    [ORDER, 'Order ⟦1⟧ ships 12.5 kg by ⟦2⟧ at 9.', 'number'],
    [ORDER, 'Order ⟦1⟧ ships 12.5 g by ⟦2⟧.', 'unit'],
    [ORDER, 'Order ⟦2⟧ ships 12.5 kg by ⟦1⟧.', 'swapped'],
    ['It fell to -5 at night.', 'At night it fell to 5.', 'number'],
    ['It costs $5 a month.', 'It costs £5 a month.', 'number'],
    ['Wait three days.', 'Wait four days.', 'number'],
    ['Wait a few days.', 'Wait a few weeks.', 'unit'],
    [DRIVE, 'Unplug the drive unless the light is off.', 'negation'],
    [DRIVE, 'Do not unplug the drive if the light is off.', 'negation'],
    [DRIVE, 'Do not unplug the drive unless the light is on.', '"on" for "off"'],
    [DRIVE, 'Never unplug the drive.', 'negation'],
    ['The call is safe.', 'The call is unsafe.', 'negation'],
    ['If it rains, we stay home.', 'It rains, and we stay home.', 'condition'],
    [NASA, 'Ask Nasa if ⟦1⟧ can run ⟦2⟧ apps.', 'name'],
    ['Then ask Osei about it.', 'Then ask Ose about it.', 'name'],
    ['Ask the team about it.', 'Ask the Google team about it.', 'name'],
    ['Osei checks the pump.', 'The pump is checked by Osei.', undefined],
    ['You may restart it.', 'You must restart it.', 'required'],
    ['You can restart it.', 'You must restart it.', 'required'],
    ['You must restart it.', 'You should restart it.', 'required'],
    ['The drug may cause pain.', 'The drug causes pain.', 'certain'],
    ['It ran since 1999.', 'It ran until 1999.', '"until" for "since"'],
    ['Save before you quit.', 'Save after you quit.', '"after" for "before"'],
    ['It optionally takes a name.', 'It accepts a name.', 'optionally'],
    ['The client calls the server.', 'The server calls the client.', 'swapped'],
    ['Copy it from the disk to the cache.', 'Copy it from the cache to the disk.', 'swapped'],
    ['Press "Save file" to finish.', 'Press Save file to finish.', 'quotation marks'],
    ['Press "save file" to finish.', 'Press "store file" to finish.', 'quotation'],
    ['Is the pump on?', 'The pump is on.', 'kind of sentence'],
    ['Run this command:', 'Execute this command.', 'kind of sentence'],
    ['Check it before the audit closes.', 'Check it before the audit', 'unfinished'],
    ['Stop the pump, because the tank leaks badly.', 'Halt the pump.', 'left out'],
    ['Stop the pump.', 'Stop the pump, call your manager, write a report and go home.', 'added'],
    ['Check the pump and the valve.', 'Check the pump and the pump.', 'repeated'],
    ['Pass the version specifier.', 'Give the version specifyer.', 'misspelled'],
    ['It treats acute pharyngitis.', 'It cures acute pharynitis.', 'misspelled'],
    ['The page specifies it.', 'It is specified by the page.', undefined],
    ['It is a big error.', 'It is a enormous error.', 'grammatical'],
    ['See ⟦1|this|⟧ for more on the pump.', '⟦1|See this for more on the pump|⟧.', 'link'],
    [ORDER, 'By ⟦2⟧, order ⟦1⟧ will ship 12.5 kg.', undefined],
    [DRIVE, "Unless the light is off, don't disconnect the drive.", undefined],
    [DRIVE, 'Unplug the drive only if the light is off.', undefined],
    [NASA, 'Check with NASA if ⟦1⟧ is able to run ⟦2⟧ apps.', undefined],
    ['The client calls the server.', 'The server is called by the client.', undefined],
    ['Check the pump and the valve.', 'Inspect the valve and the pump.', undefined],
    ['It failed to start.', 'It did not start.', undefined],
    ['You must take a 10-minute break.', 'You have to rest for 10 minutes.', undefined],
  ])('%s → %s', (source, rewrite, reason) => {
    expect(check(source, rewrite, plain)).toEqual(reason && expect.stringContaining(reason));
  });

  test.each([
    [['may', 'must'], 'You may restart it.', 'You must restart it.'],
    [['acme', 'acme cloud'], 'Then open Acme today.', 'Then open Acme Cloud today.'],
    [['three', '3'], 'Wait three days.', 'Wait 3 days.'],
    [['only', ''], 'It only takes a moment.', 'It takes a moment.'],
    [['Github', 'GitHub'], 'Push to Github now.', 'Push to GitHub now.'],
    [['', 'at acme'], 'We build tools.', 'We at Acme build tools.'],
  ])('allows the taught edit %j', (edit, source, rewrite) => {
    expect(check(source, rewrite, plain)).toBeDefined();
    expect(check(source, rewrite, taught(edit))).toBeUndefined();
  });

  test('a taught edit excuses no other', () => {
    expect(check('You may restart it.', 'You must not restart it.', taught(['may', 'must'])))
      .toMatch(/negation/);
  });

  test('a short style may shorten', () => {
    const pair = ['It is worth pointing out the simple fact that the pump leaks.', 'The pump leaks.'];
    expect(check(...pair, plain)).toMatch(/left out/);
    expect(check(...pair, { ...plain, lengthRatio: 0.6 })).toBeUndefined();
  });
});

test('sameWording ignores case and punctuation unless they were taught', () => {
  const [a, b] = ['The installer checks e-mail first.', 'the installer checks email, first'];
  expect(sameWording(a, b, plain)).toBe(true);
  expect(sameWording(a, 'The installer reads e-mail first.', plain)).toBe(false);
  expect(sameWording(a, b, { ...plain, surfaceEdits: true })).toBe(false);
  expect(sameWording(a, a, { ...plain, surfaceEdits: true })).toBe(true);
  expect(sameWording(a, b, taught(['e-mail', 'email']))).toBe(false);
});

describe('matchSpelling', () => {
  test.each([
    ['The organisation analysed the colour data.', 'Color data was analyzed by the organization.',
      'Colour data was analysed by the organisation.'],
    ['The organization analyzed the color data.', 'The organisation studied the colour behaviour.',
      'The organization studied the color behavior.'],
    ['The colour is odd.', 'We realize the center is gray.', 'We realise the centre is grey.'],
    ['The color is odd.', 'We advise and promise to revise, or otherwise surprise, four.', undefined],
    ['The colour is odd.', 'Seize the prize, resize the meter and ask Pearl Harbor.', undefined],
    ['The programme is odd.', 'It is an odd program.', 'It is an odd programme.'],
    ['It looks odd.', 'The color is odd.', undefined],
    ['move it to Friday', 'Shift it to Friday.', 'shift it to Friday'],
    ['move it to Friday', 'Friday is the new day.', 'Friday is the new day'],
  ])('%s → %s', (source, rewrite, expected) => expect(matchSpelling(source, rewrite, plain)).toBe(expected ?? rewrite));

  test('keeps a taught spelling', () => {
    const [source, rewrite] = ['The colour and flavour changed.', 'The color and flavor changed.'];
    expect(matchSpelling(source, rewrite, taught(['colour', 'color']))).toBe('The color and flavour changed.');
    expect(matchSpelling(source, rewrite, taught(['colour', 'color'], ['centre', 'center']))).toBe(rewrite);
  });
});

describe('learnStyle', () => {
  test('finds edits that recur consistently, and no others', () => {
    const { substitutions, surfaceEdits } = learnStyle(pairsOf(
      ['You may open the big file on Github.', 'You must open the large file on GitHub.'],
      ['We may basically stop the big pump.', 'We must stop the large pump.'],
      ['It is basically a big Github page.', 'It is a big GitHub page.'],
      ['The big tank may leak.', 'The big tank must drip.'],
      ['A big job is basically done.', 'A big job is done.'],
    ));
    expect(substitutions.toSorted()).toEqual([['Github', 'GitHub'], ['basically', ''], ['may', 'must']]);
    expect(surfaceEdits).toBe(false);
  });

  test('keeps nothing of a repeated sentence', () => {
    const row = ['Our secret plan is ready now.', 'Our hidden scheme is ready now.'];
    expect(learnStyle(pairsOf(row, row, row)).substitutions).toEqual([]);
  });

  test('notices surface edits and length', () => {
    expect(learnStyle(pairsOf(['stop it now', 'Stop it now.'])).surfaceEdits).toBe(true);
    expect(learnStyle(pairsOf(['Please stop it now.', 'Stop it.'])).lengthRatio).toBe(0.5);
    expect(learnStyle([])).toEqual(plain);
  });
});

test('each kind of damage changes the meaning, and is rejected', () => {
  const source = 'The client may send it to the server, because the line is free until noon.';
  const rewrite = 'The client may pass it to the server, because the line is open until noon.';
  expect(check(source, rewrite, plain)).toBeUndefined();
  const damaged = DAMAGE_KINDS.map((kind) => damage(source, rewrite, kind));
  expect(damaged).toEqual([
    rewrite.replace('is open', 'is not open'),
    'The server may pass it to the client, because the line is open until noon.',
    'The client may pass it to the server.',
    rewrite.replace('may', 'must'),
    rewrite.replace('until', 'since'),
  ]);
  for (const text of damaged) expect(check(source, text, plain)).toBeDefined();
});

test.each([
  ['Osei checks the pump.', 'Ose inspects the pump.', 'changed a name'],
  ['Python runs the script.', 'The language runs the script.', 'changed a name'],
  ['Osei checks the pump.', 'The pump is checked by Osei.', undefined],
  ['Check the old pump.', 'Inspect the old pump.', undefined],
  ['It reduces cognition.', 'It reduces concienence.', 'used a word that may not exist'],
  ['They gave gabapentin.', 'Gabapentin was given.', undefined],
])('rare words are neither lost nor invented: %s as %s', (source, rewrite, reason) => {
  const pieces = (word) => ({ osei: 3, Osei: 3, python: 2, concienence: 4, gabapentin: 4 })[word] ?? 1;
  expect(checkRewrite(source, rewrite, plain, pieces)).toBe(reason);
});

test.each([
  ['Then Ask Osei About It.', 'Then ask osei about it', undefined],
  ['Then ask Osei about it.', 'Then ask Ose about it.', 'changed a name'],
  ['Check it before the audit.', 'Check it before the', 'is unfinished'],
])('an adapter that edits case and punctuation still keeps names and endings: %s as %s', (source, rewrite, reason) => {
  expect(check(source, rewrite, { ...plain, surfaceEdits: true })).toBe(reason);
});
