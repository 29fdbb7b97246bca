import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { en } from 'zod/locales';
import { LapaError, messageOf } from '../../protocol/errors';
import { SCALES, type Scale } from '../../protocol/experiments';
import { diskError, namesIn } from '../../disk/files';
import type { Where } from '../../workspace/adapters';
import { problemsOf, SPEC_FORMAT, specSchema, type Spec } from './spec';

const METHODS = ['fine-tune', 'meta-train'];

type Fields = Record<string, unknown>;

export interface SpecFile {
  name: string;
  folder: string;
  spec: Spec;
}

/** Reads a spec at one scale, with the file that it extends and its stages' defaults filled in. */
export function readSpec(nameOrPath: string, where: Where, chosenScale?: Scale): SpecFile {
  const path = locate(nameOrPath, where);
  const invalid = (problem: string): LapaError => new LapaError('bad-file', `${path} is not a valid spec: ${problem}.`);
  const { extends: basePath, ...own } = readFields(path);
  if (basePath !== undefined && typeof basePath !== 'string') throw invalid('extends: expected a file');
  const base = basePath === undefined ? {} : readFields(locate(basePath, where, dirname(path)));
  if ('extends' in base) throw invalid('extends: that file extends another, and only one level is read');

  const scale = chosenScale ?? own.scale ?? base.scale ?? SCALES[0];
  if (!SCALES.includes(scale as Scale)) throw invalid(`scale: expected ${SCALES.join(' or ')}`);
  const [below, above] = [base, own].map((fields) => atScale(fields, scale as Scale) as Fields);
  const { defaults = {}, ...fields } = merged(below, above);
  if (
    !isFields(defaults) ||
    Object.entries(defaults).some(([method, own]) => !METHODS.includes(method) || !isFields(own))
  ) {
    throw invalid(`defaults: expected fields under ${METHODS.join(' or ')}`);
  }
  if (isFields(fields.stages)) fields.stages = mapValues(fields.stages, (stage) => withDefaults(stage, defaults));

  const { data: spec, error } = specSchema.safeParse({ ...fields, scale }, { error: en().localeError });
  if (!spec) {
    const [issue] = error.issues;
    const { message } = issue.code === 'invalid_key' ? issue.issues[0] : issue;
    throw invalid([issue.path.join('.'), message].filter(Boolean).join(': '));
  }
  const [problem] = problemsOf(spec);
  if (problem) throw invalid(problem);
  return { name: basename(path, '.json'), folder: dirname(path), spec };
}

function locate(nameOrPath: string, { workspace, resources }: Where, folder = workspace): string {
  if (/[./\\]/.test(nameOrPath)) return resolve(folder, nameOrPath);
  const shipped = join(resources, 'experiments');
  const path = join(shipped, `${nameOrPath}.json`);
  if (existsSync(path)) return path;
  const names = namesIn(shipped)
    .map((file) => basename(file, '.json'))
    .filter((name) => name !== 'common');
  throw new LapaError(
    'missing-file',
    `There is no spec named ${nameOrPath}. Give a path, or one of: ${names.join(', ')}.`,
  );
}

function readFields(path: string): Fields {
  let fields: unknown;
  try {
    fields = JSON.parse(new TextDecoder().decode(readFileSync(path)));
  } catch (error) {
    if (error instanceof SyntaxError) throw new LapaError('bad-file', `${path} is not JSON: ${messageOf(error)}`);
    throw diskError(error, 'read', path);
  }
  if (!isFields(fields)) throw new LapaError('bad-file', `${path} is not a spec, which is a JSON object.`);
  if (Number(fields.format) > SPEC_FORMAT) throw new LapaError('bad-file', `${path} is for a newer version of LAPA.`);
  return fields;
}

/** Any value may be given as `{ small, paper }`. Null stands for a field that is left out. */
function atScale(value: unknown, scale: Scale): unknown {
  if (Array.isArray(value)) return value.map((item) => atScale(item, scale));
  if (!isFields(value)) return value ?? undefined;
  const scaled = Object.keys(value).length === SCALES.length && SCALES.every((key) => key in value);
  return scaled ? atScale(value[scale], scale) : mapValues(value, (field) => atScale(field, scale));
}

function merged(below: Fields, above: Fields): Fields {
  return {
    ...below,
    ...mapValues(above, (value, key) => {
      const under = below[key];
      return isFields(value) && isFields(under) ? merged(under, value) : value;
    }),
  };
}

function withDefaults(stage: unknown, defaults: Fields): unknown {
  return isFields(stage) ? { ...(defaults[String(stage.method)] as Fields), ...stage } : stage;
}

function mapValues(fields: Fields, change: (value: unknown, key: string) => unknown): Fields {
  return Object.fromEntries(Object.entries(fields).map(([key, value]) => [key, change(value, key)]));
}

function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
