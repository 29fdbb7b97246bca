import fc from 'fast-check';
import { expect, test } from 'vitest';
import { requireSupportedPlatform } from '../../src/extension/jobs/platform';
import { editsBetween } from '../../src/extension/review/edits';
import { describeSuggestion } from '../../src/extension/review/wording';
import { asText, oneLine } from '../../src/extension/text';
import { duration } from '../../src/protocol/format';

test('a suggestion is shown whole, with its edits below', () => {
  expect(describeSuggestion('Simply stop the old pump now.', 'Halt the pump right now.')).toEqual({
    label: 'Halt the pump right now.',
    detail: 'Simply stop → Halt   ·   − old   ·   + right',
  });
});

test('a long suggestion gives up unchanged words, so that its edits stay in sight', () => {
  const middle =
    'the first backup of a large disk over a slow network can take several hours and must not be interrupted';
  const { label } = describeSuggestion(`Note that ${middle} before it ends.`, `Remember that ${middle} until it ends.`);
  expect(label.length).toBeLessThanOrEqual(88);
  expect(label).toMatch(/^Remember that the .* … .* until it ends\.$/);
});

test('edits applied at their offsets turn the source into the suggestion, whatever the spacing', () => {
  const part = fc.constantFrom('the', 'pump', "don't", '🎉', ',', '.', ' ', ' ', '  ', '\r\n');
  const text = fc.array(part, { maxLength: 20 }).map((parts) => parts.join(''));
  const property = fc.property(text, text, (source, suggestion) => {
    const edited = editsBetween(source, suggestion).reduceRight(
      (result, { removed, added }) =>
        result.slice(0, removed.start) + suggestion.slice(added.start, added.end) + result.slice(removed.end),
      source,
    );
    expect(edited.replace(/\s/g, '')).toBe(suggestion.replace(/\s/g, ''));
  });
  fc.assert(property, { seed: 1 });
});

test('a line break that moved is no edit', () => {
  expect(describeSuggestion('Stop the\n  // pump now.', 'Halt the pump\n  // now.').detail).toBe('Stop → Halt');
});

test.each([
  ['one\r\n> > two', 'one two'],
  ['one\n * two', 'one two'],
  ['one\n*two* three', 'one *two* three'],
  ['one\n# two', 'one two'],
])('%j is joined as %j', (wrapped, joined) => {
  expect(oneLine(wrapped)).toBe(joined);
});

test('icons and links are broken invisibly', () => {
  const hostile = '$(alert) [a](command:x)';
  expect(asText(hostile)).not.toMatch(/\$\(|\]\(/);
  expect(asText(hostile).replaceAll('\u200b', '')).toBe(hostile);
});

test('a duration is rounded to what a person would say', () => {
  expect([1, 42.4, 59.6, 200, 7260].map(duration)).toEqual(['1 s', '42 s', '1 min', '3 min', '2 h 1 min']);
});

test('an unsupported platform is named, unless the user brings a runtime', () => {
  expect(() => requireSupportedPlatform({}, 'darwin-x64')).toThrow(/no engine for darwin-x64.*Apple Silicon/);
  expect(() => requireSupportedPlatform({ runtimePath: '/opt/ort' }, 'darwin-x64')).not.toThrow();
  expect(() => requireSupportedPlatform({}, 'darwin-arm64')).not.toThrow();
});
