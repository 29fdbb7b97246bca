// Reads { library, folder, options, texts } and prints what Transformers.js generates: one at a time, then as a batch.
import { readFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';

const { library, folder, options, texts } = JSON.parse(readFileSync(0, 'utf8'));
const { env, pipeline } = await import(library);
env.allowRemoteModels = false;
env.localModelPath = dirname(folder);
const generate = await pipeline('text2text-generation', basename(folder), options);
const outputsOf = async (batch) => (await generate(batch)).flat().map((output) => output.generated_text.trim());

const alone = [];
for (const text of texts) alone.push(...(await outputsOf([text])));
console.log(JSON.stringify({ alone, batched: await outputsOf(texts) }));
