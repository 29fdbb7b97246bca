import { Tokenizer as HubTokenizer } from '@huggingface/tokenizers';

export class Tokenizer {
  private readonly tokenizer: HubTokenizer;
  private readonly survivors = new Map<string, boolean>();

  /** `definition` is the content of `tokenizer.json`. */
  constructor(definition: object) {
    // Cleaning up would turn `run .NET` into `run.NET`.
    this.tokenizer = new HubTokenizer(definition, { clean_up_tokenization_spaces: false });
  }

  /** With the model's own start and end tokens. */
  encode(text: string, second?: string): number[] {
    return this.tokenizer.encode(text, { text_pair: second }).ids;
  }

  decode(ids: number[]): string {
    return ids.length === 0 ? '' : this.tokenizer.decode(ids, { skip_special_tokens: true }).trim();
  }

  /** Whether the model can write this character. */
  readonly canEncode = (character: string): boolean => {
    let survives = this.survivors.get(character);
    if (survives === undefined) {
      const sample = `a${character}a`;
      survives = this.decode(this.encode(sample)) === sample;
      this.survivors.set(character, survives);
    }
    return survives;
  };
}
