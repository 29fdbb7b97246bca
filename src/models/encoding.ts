// The one way that text reaches a backbone, in training and in decoding alike.
import { ANY_MARKER, CLOSE_MARKER, markersOf, openMarker, spanMarker } from '../prose/markers';
import { maskPair } from '../prose/pair';
import { change } from '../prose/words';
import type { InputEncoding } from '../protocol/adapters';
import type { Pair } from '../protocol/pairs';
import type { Strength } from '../protocol/rewriting';
import type { Tokenizer } from './tokenizer';

export const DEFAULT_ENCODING: InputEncoding = { version: 1, prompt: '{strength} paraphrase: ', markers: true };
export const PAPER_ENCODING: InputEncoding = { version: 1, prompt: '', markers: false, lowerCasedWords: 20 };

/** A pair as token ids. */
export interface Example {
  source: number[];
  target: number[];
}

/** The tag of a training pair. The bounds are high because a decoded rewrite changes less than its training pairs. */
export function strengthOf({ source, target }: Pair): Strength {
  const changed = change(source, target);
  return changed < 0.33 ? 'light' : changed < 0.58 ? 'medium' : 'strong';
}

/** The paper's preprocessing, if a number of words is given. */
export function preprocessed(text: string, lowerCasedWords: number | undefined): string {
  return lowerCasedWords ? text.toLowerCase().split(/\s+/).slice(0, lowerCasedWords).join(' ') : text;
}

export class Encoder {
  private readonly carrierLength: number;

  constructor(
    private readonly tokenizer: Tokenizer,
    private readonly encoding: InputEncoding,
  ) {
    this.carrierLength = tokenizer.encode('a').length;
  }

  mask(pair: Pair): Pair {
    return this.encoding.markers ? maskPair(pair.source, pair.target, this.tokenizer.canEncode) : pair;
  }

  example(pair: Pair): Example {
    const masked = this.mask(pair);
    return { source: this.source(masked.source, strengthOf(pair)), target: this.target(masked.target) };
  }

  target(masked: string): number[] {
    return this.tokenizer.encode(this.spelled(masked));
  }

  /** How many tokens a word takes inside a sentence. */
  readonly pieces = (word: string): number => this.tokenizer.encode(`a ${word}`).length - this.carrierLength;

  source(masked: string, strength: Strength): number[] {
    return this.tokenizer.encode(this.encoding.prompt.replace('{strength}', strength) + this.spelled(masked));
  }

  /** Decoded tokens as masked text. Only the markers of `maskedSource` are read as markers. */
  rewrite(ids: number[], maskedSource: string): string {
    const markers = markersOf(maskedSource);
    const has = (id: string, paired: boolean): boolean =>
      markers.some((m) => m.id === Number(id) && m.paired === paired);
    let open = 0;
    return this.tokenizer.decode(ids).replace(/X(\d+)|\[(\d+) |\]/g, (text, span?: string, opening?: string) => {
      if (span) return has(span, false) ? spanMarker(Number(span)) : text;
      if (opening ? !has(opening, true) : open === 0) return text;
      open += opening ? 1 : -1;
      return opening ? openMarker(Number(opening)) : CLOSE_MARKER;
    });
  }

  /** Markers become `X1` and `[2 inside]`: every vocabulary has them, and pretrained models copy them like names. */
  private spelled(masked: string): string {
    const text = masked.replace(ANY_MARKER, (_, id?: string, paired?: string) =>
      paired ? `[${id} ` : id ? `X${id}` : ']',
    );
    return preprocessed(text, this.encoding.lowerCasedWords);
  }
}
