import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { collect } from '../../src/jobs/collect';
import { EditFinder } from '../../src/pairs/history/edits';
import { readBlobs } from '../../src/pairs/history/git';
import { selectRewordings } from '../../src/pairs/history/selection';
import { MAX_REVISION_BYTES } from '../../src/pairs/limits';
import type { JobEvent } from '../../src/protocol/jobs';
import { newFolder, readPath, write } from './files';

const PAIR = ['In order to start the pump, open the `main` valve.', 'To start the pump, open the `main` valve.'];
const OTHER_PAIR = ['The seal is checked by the operator every day.', 'The operator checks the seal every day.'];

async function select(before: string, after: string, language = 'markdown') {
  const edits = await new EditFinder().find(before, after, language);
  const { pairs, dropped } = selectRewordings(edits.map((edit) => ({ ...edit, file: 'a', commit: 'b' })));
  return { pairs: pairs.map(({ source, target }) => [source, target]), dropped };
}

describe('an edit', () => {
  it.each([
    PAIR,
    OTHER_PAIR,
    ['You can make use of the cache to speed up the build.', 'You can use the cache to make the build faster.'],
    ['You do not have to drain the tank.', "You don't have to drain the tank."],
    ['You can simply restart the pump now.', 'You can restart the pump now.'],
    ['The panel displays the level of the tank.', 'The panel shows the level of the tank.'],
    ['The pump is quiet, and it rarely needs oil.', 'The pump is quiet. It rarely needs oil.'],
  ])('is kept: %s', async (before, after) => {
    expect((await select(before, after)).pairs).toEqual([[before, after]]);
  });

  it.each([
    ['The pump recieves water from the tank.', 'The pump receives water from the tank.', 'typo'],
    ['The pump takes water from from tank two.', 'The pump takes water from tank two.', 'typo'],
    ['The pump takes water from [the tank](a.md).', 'The pump takes water, from the tank!', 'punctuation'],
    ['The pump runs for 10 minutes every day.', 'Every day the pump runs for 20 minutes.', 'facts'],
    ['The pump is checked by Osei every day.', 'Every day, the pump is checked by Varga.', 'facts'],
    ['The pump has two valves at the top.', 'At the top, the pump has three valves.', 'facts'],
    ['You should open the valve at night.', 'You should never open the valve at night.', 'facts'],
    ['You may open the valve at night.', 'You must open the valve at night.', 'facts'],
    ['Run `pump start` to fill the tank.', 'To fill the tank, run `pump go`.', 'facts'],
    ['Turn the handle left to stop the pump.', 'Turn the handle upwards to stop the pump.', 'facts'],
    ['Open the valve to start the pump.', 'Open the valve and wear gloves to start the pump.', 'facts'],
  ])('is left out: %s', async (before, after, reason) => {
    const { pairs, dropped } = await select(before, after);
    expect(pairs).toEqual([]);
    expect(Object.keys(dropped)).toEqual([expect.stringContaining(reason)]);
  });

  it('that swaps a term is kept once the swap recurs', async () => {
    const text = 'Each user has a desk here.\n\nAsk the user for a ticket.\n\nSome users come back every day.';
    expect((await select(text, text.replace('user', 'customer'))).pairs).toEqual([]);
    expect((await select(text, text.replaceAll('user', 'customer'))).pairs).toHaveLength(3);
  });

  it('is found in wrapped and quoted text, and not in reflowed text, code or front matter', async () => {
    const document = (side: number) => [
      `---\ntitle: x\n\nsummary: ${OTHER_PAIR[side]}\n---`,
      `> Wear gloves at all times. ${PAIR[side].replace('the pump', 'the\n> pump')}`,
      `\`\`\`\n\n${OTHER_PAIR[side]}\n\n\`\`\``,
      ['The tank is made of\nsteel and glass.', 'The tank is made\nof steel and glass.'][side],
    ].join('\n\n');
    expect(await select(document(0), document(1).replaceAll('\n', '\r\n'))).toEqual({ pairs: [PAIR], dropped: {} });
  });

  it.each(['latex', 'restructuredtext', 'plaintext', 'html'])('is found in %s', async (language) => {
    expect((await select(OTHER_PAIR[0], OTHER_PAIR[1], language)).pairs).toEqual([OTHER_PAIR]);
  });
});

function repository() {
  const folder = newFolder();
  const settings = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false'];
  const git = (...args: string[]) =>
    execFileSync('git', [...settings, ...args], { cwd: folder, encoding: 'utf8' }).trim();
  git('init', '--quiet');
  const commit = (files: Record<string, string>) => {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      write(name, `${content}\n`, folder);
    }
    git('add', '.');
    git('commit', '--quiet', '--message', 'Edit');
  };
  return { folder, git, commit };
}

function run(workspace: string, paths: string[] = [], onEvent?: (event: JobEvent, abort: () => void) => void) {
  const controller = new AbortController();
  const emit = (event: JobEvent) => onEvent?.(event, () => controller.abort());
  const context = { workspace, resources: '', runtime: {}, emit, signal: controller.signal };
  return collect({ paths, out: 'out.jsonl' }, context);
}

describe('collecting', () => {
  afterEach(() => vi.unstubAllEnvs());

  function edited() {
    const repo = repository();
    const padding = '\n\nThe tank is made of steel.'.repeat(10);
    repo.commit({ 'docs/old.md': PAIR[0] + padding, 'café [1].txt': OTHER_PAIR[0], 'a.js': `// ${OTHER_PAIR[0]}` });
    renameSync(join(repo.folder, 'docs/old.md'), join(repo.folder, 'docs/new.md'));
    repo.commit({ 'docs/new.md': PAIR[1] + padding, 'a.js': `// ${OTHER_PAIR[1]}` });
    repo.commit({ 'café [1].txt': OTHER_PAIR[1] });
    return { ...repo, out: join(repo.folder, 'out.jsonl') };
  }

  it('writes a file that training reads, with the origin of each pair, and shows progress', async () => {
    const { folder, git, out } = edited();
    const events: JobEvent[] = [];
    expect(await run(folder, [], (event) => events.push(event))).toEqual({ out, commits: 2, pairs: 2, dropped: {} });
    expect((await readPath(out)).pairs).toEqual([OTHER_PAIR, PAIR]);
    const first = JSON.parse(readFileSync(out, 'utf8').split('\n')[0]);
    expect(first).toMatchObject({ file: 'café [1].txt', commit: git('rev-parse', 'HEAD').slice(0, 10), format: 1 });
    expect(events.at(-1)).toMatchObject({ type: 'progress', done: 2, total: 2 });
  });

  it('keeps to the paths given, and adds to what the file holds', async () => {
    const { folder, out } = edited();
    write('out.jsonl', '{"source": "My own line.", "target": "A line of mine."}', folder);
    expect(await run(folder, ['docs'])).toMatchObject({ pairs: 1 });
    expect(await run(folder)).toMatchObject({ pairs: 1, dropped: { 'already in the file': 1 } });
    expect((await readPath(out)).pairs).toEqual([['My own line.', 'A line of mine.'], PAIR, OTHER_PAIR]);
  });

  it('keeps only the later of an edit and its undoing', async () => {
    const { folder, commit } = repository();
    for (const side of [0, 1, 0]) commit({ 'a.md': OTHER_PAIR[side] });
    expect(await run(folder)).toMatchObject({ pairs: 1, dropped: { 'undone later': 1 } });
    expect((await readPath(join(folder, 'out.jsonl'))).pairs).toEqual([OTHER_PAIR.toReversed()]);
  });

  it.each([undefined, 0, 1])('writes nothing when cancelled at commit %s', async (at) => {
    const { folder, out } = edited();
    const cancelling = run(folder, [], (event, abort) => event.type === 'progress' && event.done === at && abort());
    await expect(cancelling).rejects.toMatchObject({ code: 'cancelled' });
    expect(existsSync(out)).toBe(false);
  });

  it('says why there is nothing to collect', async () => {
    await expect(run(edited().folder, ['nowhere'])).rejects.toThrow('of a prose file under nowhere');
    const { folder, commit } = repository();
    for (const count of [10, 20]) commit({ 'a.md': `The pump runs for ${count} minutes a day.` });
    await expect(run(folder)).rejects.toThrow('Left out: facts or content changed (1).');
    await expect(run(repository().folder)).rejects.toThrow('does not have any commits yet');
    const plain = newFolder();
    vi.stubEnv('GIT_CEILING_DIRECTORIES', dirname(plain));
    await expect(run(plain)).rejects.toThrow('is not in a git repository');
    vi.stubEnv('PATH', plain);
    await expect(run(plain)).rejects.toThrow('Git is needed');
  });

  it('reads versions of any size in order, passing over those that are missing or too large', async () => {
    const { folder, git } = repository();
    const texts = ['', 'é\n'.repeat(100_000), 'x'.repeat(MAX_REVISION_BYTES + 1), 'last'];
    const ids = texts.map((text) => git('hash-object', '-w', '--no-filters', write('blob', text)));
    const read = [];
    for await (const text of readBlobs(folder, ['1'.repeat(40), ...ids], new AbortController().signal)) read.push(text);
    expect(read).toEqual([undefined, texts[0], texts[1], undefined, texts[3]]);
  });
});
