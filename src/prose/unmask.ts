import { ANY_MARKER, CLOSE_MARKER } from './markers';
import type { ProseSentence } from './sentence';
import type { SpacedWord } from './wrap';

const TOKEN = new RegExp(`${ANY_MARKER.source}|[^]`, 'g');

/** The words of the sentence as the document spells them. */
export function sourceWords(sentence: ProseSentence): SpacedWord[] {
  const words = [{ gap: '', text: '' }];
  for (const [index, character] of sentence.flat.text.split('').entries()) {
    const spelling = spellingAt(sentence, index);
    if (character === ' ') words.push({ gap: spelling, text: '' });
    else words.at(-1)!.text += spelling;
  }
  return words;
}

/** The words of a rewrite that keeps its markers, or undefined if an aside has no word to hang on. */
export function unmask(sentence: ProseSentence, rewrite: string): SpacedWord[] | undefined {
  const spell = speller(sentence);
  const words = [{ gap: '', text: '' }];
  const closings: string[] = [];
  let joinsNext = false;
  for (const { 0: token, 1: id, index } of rewrite.matchAll(TOKEN)) {
    const piece = id === undefined ? undefined : sentence.markup[Number(id) - 1];
    if (piece?.aside && words.at(-1)!.text === '') words.pop();
    const word = words.at(-1);
    if (!word) return undefined;
    if (piece) {
      // TeX ignores the space after a comment, so it goes before.
      const losesSpace = /^\S[^]*\s$/.test(piece.text) && !piece.joinsNext && rewrite[index + token.length] === ' ';
      word.text += piece.aside && losesSpace ? ` ${piece.text}` : piece.text;
      if (piece.close !== undefined) closings.push(piece.close);
    } else if (token === CLOSE_MARKER) {
      word.text += closings.pop();
    } else if (token !== ' ') {
      word.text += spell(token, rewrite, index);
    } else if (!joinsNext) {
      words.push({ gap: ' ', text: '' });
    }
    joinsNext = piece?.joinsNext ?? false;
  }
  return withTexSpaces(words, sourceWords(sentence));
}

function spellingAt({ source, start, flat }: ProseSentence, index: number): string {
  return source.slice(flat.offsets[index] - start, flat.offsets[index + 1] - start);
}

/** Writes a character as the source wrote it, occurrence by occurrence, or else as the host needs it. */
function speller(sentence: ProseSentence): (character: string, text: string, index: number) => string {
  const { flat, host, curlyQuotes } = sentence;
  const spellings = new Map<string, string[]>();
  for (const [index, character] of flat.text.split('').entries()) {
    const role = roleOf(character, flat.text, index);
    if (!spellings.has(role)) spellings.set(role, []);
    spellings.get(role)!.push(spellingAt(sentence, index));
  }
  return (character, text, index) => {
    const role = roleOf(character, text, index);
    const known = spellings.get(role);
    if (known) return known.length > 1 ? known.shift()! : known[0];
    if (curlyQuotes && role !== character) return role;
    return host.escapes?.[role] ?? host.escapes?.[character] ?? character;
  };
}

/** A straight quote as the curly one that has its role. Any other character is its own role. */
function roleOf(character: string, text: string, index: number): string {
  if (character !== '"' && character !== "'") return character;
  const opens = /(?:^|[ (—–\uE002|]|(?:^| )["'])$/.test(text.slice(Math.max(0, index - 2), index));
  return character === '"' ? (opens ? '“' : '”') : opens ? '‘' : '’';
}

/** A tie stays with the word after it, and `\ ` with the word before. */
function withTexSpaces(words: SpacedWord[], source: SpacedWord[]): SpacedWord[] {
  const bare = (text: string): string => text.replace(/[.,;:!?)]+$/, '');
  return words.map((word, index) => {
    const kept = index > 0 && source.find(({ gap, text }, at) =>
      gap === '~' ? bare(text) === bare(word.text) : gap === '\\ ' && source[at - 1].text === words[index - 1].text);
    return kept ? { ...word, gap: kept.gap } : word;
  });
}
