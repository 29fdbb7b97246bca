import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { JUDGE_MODEL } from '../../src/protocol/models';
import { hubCache } from '../../src/weights/environment';
import { resolveModel } from '../../src/weights/hub';
import { createRun } from '../../src/workspace/runs';
import { filesUnder } from '../faults/processes';
import { errorOf, installProduct, outputOf } from '../faults/product';
import { tinyPairs } from '../support/tinyModels';
import { fakeHub } from '../weights/fakeHub';

const { backbone, newWorkspace } = await installProduct();
const jsonOf = (result) => JSON.parse(outputOf(result));

describe('a wrong call exits with 2 and one line', () => {
  const { lapa, path } = newWorkspace();

  test.each([
    ['rewrite', /unknown command/],
    ['paraphrase --adaptr a Text.', /unknown option '--adaptr'/],
    ['paraphrase Text. --file a.md', /not both/],
    ['paraphrase Text. --strength extreme', /light, medium, strong/],
    ['paraphrase Text. --start 9', /between 0 and 5/],
    ['fine-tune pairs.jsonl', /--name/],
    ['fine-tune pairs.jsonl --name a --epochs 1.5', /whole number/],
    ['fine-tune pairs.jsonl --name a --lr fast', /above 0/],
    ['fine-tune pairs.jsonl --name ../a', /name cannot hold/],
    ['fine-tune pairs.jsonl --name a --out pairs.jsonl', /must end in .safetensors/],
    ['meta-train pairs.jsonl --name a --order 3', /from 1 to 2/],
    ['compare a', /--on/],
  ])('%s', async (args, message) => {
    const result = await lapa(args);
    expect(errorOf(result, 2)).toMatch(message);
    expect([result.stdout, filesUnder(path)]).toEqual(['', ['pairs.jsonl']]);
  });

  test('but asking for help does not', async () => {
    expect(await lapa('fine-tune --help')).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('--name'),
      stderr: '',
    });
  });
});

describe('pairs', () => {
  test('the report is the result, unless the pairs are', async () => {
    const { lapa } = newWorkspace([...tinyPairs(2), { source: 'we can stop', target: '' }]);
    const report = 'pairs.jsonl: 2 pairs from 3 rows.\n  Left out: empty target (1).\n  pairs.jsonl:3: empty target\n';
    const lines = tinyPairs(2)
      .map((pair) => `${JSON.stringify(pair)}\n`)
      .join('');
    expect(await lapa('pairs pairs.jsonl')).toEqual({ code: 0, stdout: report, stderr: '' });
    expect(await lapa('pairs pairs.jsonl --jsonl')).toEqual({ code: 0, stdout: lines, stderr: report });
  });

  test('long output arrives whole, and a reader may leave early', async () => {
    const pairs = Array.from({ length: 20_000 }, (_, n) => ({
      source: `Start pump ${n} now.`,
      target: `Turn on pump ${n}.`,
    }));
    const { lapa, start } = newWorkspace(pairs);
    expect(outputOf(await lapa('pairs pairs.jsonl --jsonl')).split('\n')).toHaveLength(20_001);
    const { child, ended } = start('pairs pairs.jsonl --jsonl');
    child.stdout.once('data', () => child.stdout.destroy());
    expect(await ended).toMatchObject({ code: 0, stderr: 'pairs.jsonl: 20,000 pairs from 20,000 rows.\n' });
  });

  test('ambiguous columns name the flags that settle them', async () => {
    const { lapa, path } = newWorkspace();
    writeFileSync(
      join(path, 'three.csv'),
      'red,green,blue\nWe start the pump.,We begin the pump.,We turn the pump on.\n',
    );
    expect(errorOf(await lapa('pairs three.csv'))).toMatch(/--source-column and --target-column/);
    expect(jsonOf(await lapa('pairs three.csv --jsonl --source-column red --target-column 3'))).toEqual({
      source: 'We start the pump.',
      target: 'We turn the pump on.',
    });
  });

  test('collect reads them from git history', async () => {
    const { lapa, path } = newWorkspace();
    const git = (...args) =>
      execFileSync('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.com', ...args], { cwd: path });
    const [source, target] = [
      'You can make use of the cache in order to speed up builds.',
      'You can use the cache to speed up builds.',
    ];
    git('init', '-q');
    for (const sentence of [source, target]) {
      writeFileSync(join(path, 'guide.md'), `# Guide\n\n${sentence}\n`);
      git('add', 'guide.md');
      git('commit', '-q', '--no-gpg-sign', '-m', 'Edit');
    }
    expect(outputOf(await lapa('collect --out edits.jsonl'))).toMatch(/^Added 1 pair from .* to edits.jsonl\./);
    expect(jsonOf(await lapa('pairs edits.jsonl --jsonl'))).toMatchObject({ source, target });
  });
});

describe('from pairs to suggestions, with the network closed', () => {
  const { lapa, path } = newWorkspace();
  // The real judge, read from the usual cache. What is prepared from it stays in the test's own.
  const env = { HF_HUB_CACHE: hubCache(), HF_HUB_OFFLINE: undefined, NETWORK_LOG: join(path, 'network.log') };
  const run = async (args, input) => {
    const result = await lapa(args, { env, input });
    expect(existsSync(env.NETWORK_LOG)).toBe(false);
    return result;
  };
  let trained;

  beforeAll(async () => {
    await resolveModel(JUDGE_MODEL);
    trained = await run(['fine-tune', 'pairs.jsonl', '--name', 'mine', '--backbone', backbone, '--epochs', '2']);
  });

  test('fine-tune reports the pairs first, and gives the verdict last', () => {
    expect(trained.stderr).toMatch(/^pairs.jsonl: 40 pairs from 40 rows\.\n[^]*validation loss/);
    expect(outputOf(trained)).toMatch(/held-out pairs[^]*\ncopy [^]*Saved .lapa.adapters.mine.safetensors\./);
    expect(trained.stderr + trained.stdout).not.toMatch(/\r|█/);
  });

  test('adapters and runs list it', async () => {
    expect(jsonOf(await run('adapters --json'))).toMatchObject([
      { name: 'mine', metadata: { backbone: { name: backbone } } },
    ]);
    expect(outputOf(await run('adapters'))).toMatch(/\nmine +workspace /);
    expect(outputOf(await run('runs'))).toMatch(/ mine +fine-tune +(\d+)\/\1 +finished\n$/);
  });

  test('paraphrase treats an argument, a file and a pipe alike', async () => {
    const text = 'we can start the big pump now\r\n\r\n```\r\nkeep this 🎉\r\n```';
    writeFileSync(join(path, 'text.md'), `\uFEFF${text}`);
    const result = jsonOf(await run(['paraphrase', text, '--adapter', 'mine', '--json']));
    expect(result.sentences).toMatchObject([{ source: 'we can start the big pump now', start: 0, end: 29 }]);
    expect(result.text).toMatch(/\r\n\r\n```\r\nkeep this 🎉\r\n```$/);
    expect(outputOf(await run('paraphrase --adapter mine --file text.md'))).toBe(result.text);
    expect(outputOf(await run('paraphrase --adapter mine', text))).toBe(result.text);
  });

  test("paraphrase takes the language from the file's name, and says when there is no prose", async () => {
    writeFileSync(join(path, 'code.py'), 'we = can if start else the\n');
    const { stdout, stderr } = await run('paraphrase --adapter mine --file code.py');
    expect([stdout, stderr]).toEqual(['we = can if start else the\n', expect.stringMatching(/prose/)]);
  });

  test('paraphrase names input that it cannot read', async () => {
    writeFileSync(join(path, 'latin.txt'), Buffer.from('Café is open.', 'latin1'));
    expect(errorOf(await run('paraphrase --file latin.txt'))).toBe('latin.txt is not UTF-8 text. Save it as UTF-8.');
    expect(errorOf(await run('paraphrase --file absent.md'))).toBe('absent.md does not exist.');
    expect(errorOf(await run('paraphrase --file .lapa'))).toBe('Cannot read .lapa: it is a folder.');
    expect(errorOf(await run('paraphrase', Buffer.alloc(21e6, 'a')))).toBe('The input is over the limit of 20 MB.');
  });

  test('compare shows the copy baseline, the sample size and a warning', async () => {
    const { systems } = jsonOf(await run('compare mine --on pairs.jsonl --limit 3 --raw --json'));
    const outputs = tinyPairs(3).map(({ source }) => source);
    expect(systems).toMatchObject([
      { name: 'mine' },
      { name: 'copy', selfBleu: expect.closeTo(100), copyRate: 100, outputs },
    ]);
    const shown = await run('compare mine --on pairs.jsonl --limit 3');
    expect(outputOf(shown)).toMatch(/Meaning kept[^]*\nmine against copy: .* iBLEU \(95% interval[^]*\n3 sentences, /);
    expect(shown.stderr).toMatch(/\nwarning: /);
  });

  test('meta-train makes a start for fine-tuning', async () => {
    outputOf(
      await run([
        'meta-train',
        'pairs.jsonl',
        '--name',
        'start',
        '--backbone',
        backbone,
        '--steps',
        '2',
        '--shots',
        '3',
      ]),
    );
    outputOf(
      await run('fine-tune pairs.jsonl --name child --from start --epochs 1 --no-assess --out child.safetensors'),
    );
    outputOf(await run('adapters import child.safetensors --name imported'));
    outputOf(await run('adapters rename imported child'));
    expect(jsonOf(await run('adapters --json'))[0]).toMatchObject({ name: 'child', metadata: { parent: 'start' } });
  });

  test('doctor names the device and the models', async () => {
    expect(outputOf(await run('doctor --device cpu'))).toMatch(/\nDevice +cpu[^]*MiniLM2-L6-H768 +installed/);
  });
});

test('stop reaches a run of another process', async () => {
  const { lapa, path } = newWorkspace();
  const run = createRun(path, { kind: 'fine-tune', name: 'mine', request: {} });
  expect(errorOf(await lapa(`resume ${run.id}`))).toMatch(/is still running/);
  outputOf(await lapa(`stop ${run.id}`));
  expect(run.stopRequested()).toBe(true);
});

test('a model is downloaded on first use, needs no network after, and can be removed', async () => {
  const { lapa, path } = newWorkspace();
  const hub = await fakeHub(
    Object.fromEntries(filesUnder(backbone).map((name) => [name, readFileSync(join(backbone, name))])),
  );
  const env = { HF_HOME: join(path, 'cache'), HF_ENDPOINT: hub.url, HF_HUB_OFFLINE: undefined };
  const closed = { ...env, NETWORK_LOG: join(path, 'network.log') };
  const train = 'fine-tune pairs.jsonl --name mine --backbone acme/tiny --epochs 1 --no-assess';

  expect((await lapa(train, { env })).stderr).toMatch(/\nDownloading acme\/tiny \(\d+ kB\) to /);
  outputOf(await lapa(train, { env: closed }));
  expect(outputOf(await lapa('models list acme/tiny', { env: closed }))).toMatch(/acme\/tiny +installed/);
  expect(outputOf(await lapa('models remove', { env: closed }))).toMatch(/^Freed \d+ [kM]B\.\n$/);
  expect([existsSync(closed.NETWORK_LOG), filesUnder(env.HF_HOME)]).toEqual([false, []]);

  // The trap itself works.
  expect(errorOf(await lapa('models install acme/tiny', { env: closed }))).toMatch(/network is closed/);
  expect(existsSync(closed.NETWORK_LOG)).toBe(true);
});
