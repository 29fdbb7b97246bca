import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { request as forward } from 'node:http';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { fetchModel, installModels, modelStatus, removeModels } from '../../src/jobs/models';
import { downloadFolder, partialPath, snapshotFolder } from '../../src/weights/cache';
import { preparedFolder, resolveModel } from '../../src/weights/hub';
import { tryLock } from '../../src/disk/lock';
import { PINNED_MODELS } from '../../src/weights/pinned';
import { encodeSafetensors } from '../../src/weights/safetensors';
import { bundle, failureOf, filesUnder, newFolder, ROOT, startNode } from '../faults/processes';
import { COMMIT, fakeHub, hubHash, hubVariables, listen } from './fakeHub';

const weightsFile = (seed) => {
  const data = Float32Array.from({ length: 75_000 }, (_, index) => Math.sin(index + seed));
  return Buffer.concat(encodeSafetensors(new Map([['w', { shape: [data.length], data }]]), {}));
};
const WEIGHTS = weightsFile(0);
const FILES = {
  'config.json': Buffer.from('{"a":1}'),
  'tokenizer.json': Buffer.from('{}'),
  'model.safetensors': WEIGHTS,
};
const TOTAL = WEIGHTS.length + 9;
const PINNED = 'acme/pinned';
const PINS = Object.entries(FILES).map(([name, bytes]) => ({ name, bytes: bytes.length, hash: hubHash(name, bytes) }));
PINNED_MODELS.set(PINNED, { commit: COMMIT, files: PINS });

let hub;
let home;

beforeEach(async () => {
  hub = await fakeHub(FILES);
  home = newFolder();
  for (const [name, value] of Object.entries(hubVariables(home, hub.url))) vi.stubEnv(name, value);
});
afterEach(() => vi.unstubAllEnvs());

const context = (emit = () => undefined) => ({ workspace: home, emit, signal: new AbortController().signal });
const weightRequests = () =>
  hub.requests.filter(({ method, file }) => method === 'GET' && file === 'model.safetensors');
const weightsInstalled = (name = PINNED) => existsSync(join(snapshotFolder(name, COMMIT), 'model.safetensors'));

function expectWhole({ folder }) {
  for (const [name, bytes] of Object.entries(FILES)) expect(readFileSync(join(folder, name)).equals(bytes)).toBe(true);
}

function writeModel(folder, files = FILES) {
  mkdirSync(folder, { recursive: true });
  for (const [name, bytes] of Object.entries(files)) writeFileSync(join(folder, name), bytes);
  return folder;
}

/** Sends a part of the weights, and then calls `after`. */
const sendPart =
  (bytes, after) =>
  (_request, response, { weights, status, headers, body }) => {
    if (!weights || body.length <= bytes) return false;
    response.writeHead(status, headers).write(body.subarray(0, bytes), () => setTimeout(() => after(response), 50));
    return true;
  };

describe('downloading', () => {
  test.each([PINNED, 'acme/other'])('%s goes into the standard cache, and then needs no network', async (name) => {
    const model = await resolveModel(name);
    const folder = join(home, 'hub', `models--${name.replace('/', '--')}`, 'snapshots', COMMIT);
    expect(model).toEqual({ name, commit: COMMIT, folder });
    expectWhole(model);
    hub.requests.length = 0;
    expect(await resolveModel(name)).toEqual(model);
    expect(await resolveModel(name, { commit: COMMIT })).toEqual(model);
    expect(hub.requests).toEqual([]);
  });

  test.each([PINNED, 'acme/other'])('%s counts as installed only at the commit that is wanted', async (name) => {
    await installModels({ models: [{ name, commit: COMMIT }] }, context());
    const other = { name, commit: 'f'.repeat(40) };
    expect(await modelStatus({ models: [{ name, commit: COMMIT }, other] }, context())).toEqual([
      { name, commit: COMMIT, installed: true, bytesToDownload: 0 },
      { ...other, installed: false },
    ]);
  });

  test('the size is announced before the first request, and progress ends at the total', async () => {
    expect(await modelStatus({ models: [{ name: PINNED }, { name: 'acme/other' }] }, context())).toEqual([
      { name: PINNED, installed: false, bytesToDownload: TOTAL },
      { name: 'acme/other', installed: false },
    ]);
    const events = [];
    await fetchModel(
      PINNED,
      context((event) => events.push({ ...event, requests: hub.requests.length })),
    );
    expect(events[0]).toMatchObject({ type: 'log', message: expect.stringContaining('(301 kB)'), requests: 0 });
    expect(events.at(-1)).toMatchObject({ type: 'progress', done: TOTAL, total: TOTAL, unit: 'bytes' });
  });

  test('a connection that keeps breaking is resumed', async () => {
    hub.intercept = sendPart(70_000, (response) => response.destroy());
    expectWhole(await resolveModel(PINNED));
    expect(weightRequests().length).toBeGreaterThan(4);
    expect(
      weightRequests()
        .slice(1)
        .every(({ range }) => /^bytes=[1-9]\d*-$/.test(range)),
    ).toBe(true);
  });

  test('a connection that goes silent is resumed', async () => {
    vi.stubEnv('HF_HUB_DOWNLOAD_TIMEOUT', '0.5');
    hub.intercept = sendPart(200_000, () => undefined);
    expectWhole(await resolveModel(PINNED));
  });

  test('a cancelled download keeps its part for the next call', async () => {
    const stop = new AbortController();
    hub.intercept = sendPart(200_000, () =>
      vi
        .waitUntil(
          () =>
            existsSync(partialPath(PINNED, PINS[2])) && readFileSync(partialPath(PINNED, PINS[2])).length === 200_000,
          30_000,
        )
        .then(() => stop.abort()),
    );
    await expect(resolveModel(PINNED, { signal: stop.signal })).rejects.toMatchObject({ code: 'cancelled' });
    expect(await modelStatus({ models: [{ name: PINNED }] }, context())).toMatchObject([
      { bytesToDownload: WEIGHTS.length - 200_000 },
    ]);
    expectWhole(await resolveModel(PINNED));
    expect(weightRequests().at(-1).range).toBe('bytes=200000-');
  });

  test.each([
    ['a server that ignores ranges', WEIGHTS.subarray(0, 1000), true],
    ['a damaged part from an earlier try', Buffer.alloc(1000), false],
    ['a part that is too long', Buffer.alloc(400_000), false],
  ])('%s leads to a fresh start', async (_case, part, ignoresRanges) => {
    mkdirSync(downloadFolder(PINNED), { recursive: true });
    writeFileSync(partialPath(PINNED, PINS[2]), part);
    hub.intercept = (_request, response, { weights }) => ignoresRanges && weights && response.end(WEIGHTS);
    expectWhole(await resolveModel(PINNED));
  });

  test('a truncated file in the cache is fetched again', async () => {
    truncateSync(join((await resolveModel(PINNED)).folder, 'model.safetensors'), 1000);
    expectWhole(await resolveModel(PINNED));
  });

  test.each([
    [
      'a web page',
      /web page came in place of model.safetensors/,
      (r) => r.writeHead(200, { 'content-type': 'text/html' }).end('<p>'),
    ],
    ['an unlabelled web page', /offered 14 bytes/, (r) => r.end('<p>Sign in</p>')],
    ['wrong content', /failed its hash check/, (r) => r.end(weightsFile(1))],
    ['too much content', /failed its hash check/, (r) => (r.write(WEIGHTS), r.write(WEIGHTS), r.end())],
    ['a refusal', /401.*HF_TOKEN/, (r) => r.writeHead(401).end()],
    ['a missing file', /has no model.safetensors/, (r) => r.writeHead(404).end()],
    ['a redirect loop', /redirects without end/, (r) => r.writeHead(302, { location: 'model.safetensors' }).end()],
    ['no answer', /connection to 127.0.0.1:\d+ failed/, (r) => r.destroy()],
  ])('%s gives one clear line and installs nothing', async (_case, message, answer) => {
    hub.intercept = (_request, response, { weights }) => weights && (answer(response), true);
    const error = await failureOf(() => resolveModel(PINNED));
    expect(error).toMatchObject({
      code: 'download',
      message: expect.stringMatching(/^Cannot download acme\/pinned: .*\.$/),
    });
    expect(error.message).toMatch(message);
    expect(weightsInstalled()).toBe(false);
    hub.intercept = () => false;
    expectWhole(await resolveModel(PINNED));
  });

  test('a busy server is asked again', async () => {
    hub.intercept = (_request, response) => hub.requests.length === 1 && response.writeHead(503).end();
    expectWhole(await resolveModel('acme/other'));
  });

  test("the hub's redirects are followed, and only the hub sees the token", async () => {
    writeFileSync(join(home, 'token'), 'test-token\n');
    const storage = await fakeHub(FILES);
    hub.intercept = (request, response, { file, headers }) => {
      if (request.url.startsWith('/cached')) return !delete headers['x-repo-commit'];
      const linked = file.endsWith('.json')
        ? { location: `/cached/${file}` }
        : { location: `${storage.url}/${file}`, 'x-linked-etag': headers.etag, 'x-linked-size': WEIGHTS.length };
      return response.writeHead(302, { 'x-repo-commit': COMMIT, ...linked }).end();
    };
    expectWhole(await resolveModel('acme/other'));
    expect(new Set(hub.requests.map(({ authorization }) => authorization))).toEqual(new Set(['Bearer test-token']));
    expect(storage.requests).toEqual([{ method: 'GET', file: 'model.safetensors' }]);
  });

  test('HF_HUB_OFFLINE forbids it', async () => {
    vi.stubEnv('HF_HUB_OFFLINE', '1');
    await expect(resolveModel(PINNED)).rejects.toThrow(/not in the cache, and HF_HUB_OFFLINE is set/);
    expect(hub.requests).toEqual([]);
  });

  test('a commit cannot name a path', async () => {
    await expect(resolveModel(PINNED, { commit: '../x' })).rejects.toThrow(/40 hexadecimal digits/);
  });

  test('a model larger than the free space is refused before it starts', async () => {
    PINNED_MODELS.set('acme/huge', { commit: COMMIT, files: [{ ...PINS[2], bytes: 9e15 }] });
    await expect(resolveModel('acme/huge')).rejects.toMatchObject({
      code: 'disk',
      message: expect.stringMatching(/needs .* free/),
    });
    expect(hub.requests).toEqual([]);
  });
});

describe('behind a proxy', () => {
  async function proxy() {
    const tunnels = [];
    const { server, url } = await listen((request, response) => {
      const options = { method: request.method, headers: { ...request.headers, via: 'proxy' } };
      forward(hub.url + new URL(request.url).pathname, options, (reply) => {
        reply.pipe(response.writeHead(reply.statusCode, reply.headers));
      }).end();
    });
    server.on('connect', (request, socket) => {
      tunnels.push(request.url);
      socket.end('HTTP/1.1 407 Proxy Authentication Required\r\n\r\n');
    });
    hub.intercept = (request, response) => !request.headers.via && response.writeHead(403).end();
    return { url, tunnels };
  }

  test('HTTP_PROXY is used unless NO_PROXY names the host', async () => {
    vi.stubEnv('HTTP_PROXY', (await proxy()).url);
    expectWhole(await resolveModel('acme/other'));
    vi.stubEnv('NO_PROXY', '127.0.0.1');
    await expect(resolveModel(PINNED)).rejects.toThrow(/answered 403/);
  });

  test('HTTPS goes through a tunnel, and its refusal is reported', async () => {
    const { url, tunnels } = await proxy();
    vi.stubEnv('HTTPS_PROXY', url);
    vi.stubEnv('HF_ENDPOINT', hub.url.replace('http:', 'https:'));
    await expect(resolveModel(PINNED)).rejects.toThrow(/Proxy response \(407\)/);
    expect(tunnels).toContain(new URL(hub.url).host);
  });

  test('a proxy that is not an address is named', async () => {
    vi.stubEnv('HTTPS_PROXY', 'not an address');
    await expect(resolveModel(PINNED)).rejects.toThrow(/HTTPS_PROXY or HTTP_PROXY is not an address/);
  });
});

describe('in other processes', () => {
  const script = bundle('test/weights/installModel.ts');
  const install = (variables = {}) =>
    startNode(['--require', join(ROOT, 'test/faults/preload.js'), script, 'acme/other'], {
      env: { ...process.env, ...variables },
    });

  test('three at once fetch the weights once', async () => {
    const heads = () => hub.requests.filter(({ method }) => method === 'HEAD').length;
    hub.intercept = (_request, response, { weights, body }) =>
      weights && vi.waitUntil(() => heads() === 9, 60_000).then(() => response.end(body));
    const results = await Promise.all([install(), install(), install()].map(({ ended }) => ended));
    expect(results).toEqual(Array(3).fill({ code: 0, stdout: '', stderr: '' }));
    expect(weightRequests()).toHaveLength(1);
    expectWhole(await resolveModel('acme/other'));
  });

  test('a killed download leaves no lock in the way', async () => {
    const { child, ended } = install();
    hub.intercept = sendPart(200_000, () => child.kill('SIGKILL'));
    await ended;
    expect(weightsInstalled('acme/other')).toBe(false);
    hub.intercept = () => false;
    expectWhole(await resolveModel('acme/other'));
  });

  test('a disk that fills is named, and the download resumes once there is room', async () => {
    const { ended } = install({ BROKEN_DISK: JSON.stringify({ folder: home, code: 'ENOSPC', afterBytes: 100_000 }) });
    expect(await ended).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/^Cannot write .*: the disk is full\.\n$/),
    });
    expectWhole(await resolveModel('acme/other'));
    expect(weightRequests().at(-1).range).toMatch(/^bytes=99\d{3}-$/);
  });
});

describe('folders', () => {
  test.each([(path) => path, (path) => pathToFileURL(path).href])(
    'one stands in for the hub, even offline',
    async (form) => {
      const standIn = newFolder();
      vi.stubEnv('HF_ENDPOINT', form(standIn));
      vi.stubEnv('HF_HUB_OFFLINE', '1');
      await expect(resolveModel(PINNED)).rejects.toThrow(/config.json does not exist/);
      writeModel(join(standIn, PINNED), { ...FILES, 'model.safetensors': weightsFile(1) });
      await expect(resolveModel(PINNED)).rejects.toThrow(/failed its hash check/);
      for (const name of [PINNED, 'acme/other']) {
        writeModel(join(standIn, name));
        const model = await resolveModel(name);
        expect(model.name).toBe(name);
        expectWhole(model);
      }
    },
  );

  test("a local model's commit follows its content, not its place", async () => {
    const [first, copy] = [writeModel(join(home, 'mine')), writeModel(newFolder())];
    const model = await fetchModel('mine', context());
    expect(model).toMatchObject({ name: first, folder: first });
    expect((await resolveModel(copy)).commit).toBe(model.commit);
    writeModel(first, { 'model.safetensors': weightsFile(1) });
    expect(preparedFolder(await resolveModel(first))).not.toBe(preparedFolder(model));
    await expect(resolveModel(first, { commit: model.commit })).rejects.toThrow(
      /not the one that the adapter was trained on/,
    );
    expect(hub.requests).toEqual([]);
  });

  test('a missing or incomplete one is named', async () => {
    await expect(resolveModel(join(home, 'absent'))).rejects.toThrow(/absent does not exist/);
    await expect(resolveModel(writeModel(newFolder(), { 'config.json': '{}' }))).rejects.toThrow(
      /has no tokenizer.json, model.safetensors/,
    );
  });

  test('one in the workspace cannot pose as a pinned model', async () => {
    writeModel(join(home, PINNED));
    expect((await fetchModel(PINNED, context())).folder).toBe(snapshotFolder(PINNED, COMMIT));
  });
});

describe('sharing the cache', () => {
  test("another tool's download is used as it is, and never removed", async () => {
    writeModel(snapshotFolder('acme/other', COMMIT));
    writeModel(join(home, 'hub/models--acme--other/refs'), { main: COMMIT });
    writeModel(snapshotFolder(PINNED, COMMIT), { 'config.json': FILES['config.json'] });
    const theirs = filesUnder(home);

    expectWhole(await resolveModel('acme/other'));
    expect(hub.requests).toEqual([]);
    await installModels({ models: [{ name: PINNED }, { name: 'acme/third' }] }, context());
    writeFileSync(join(preparedFolder(await resolveModel(PINNED)), 'int8'), Buffer.alloc(5000));

    expect((await removeModels()).freedBytes).toBeGreaterThan(2 * WEIGHTS.length + 5000);
    expect(filesUnder(home)).toEqual(theirs);
    expect(existsSync(join(home, 'hub/models--acme--third'))).toBe(false);
    expect(await removeModels()).toEqual({ freedBytes: 0 });
  });

  test('a file that another tool has since replaced with its link stays', async () => {
    const path = join((await resolveModel(PINNED)).folder, 'config.json');
    rmSync(path);
    symlinkSync(join(writeModel(newFolder()), 'config.json'), path);
    await removeModels();
    expect([existsSync(path), weightsInstalled()]).toEqual([true, false]);
  });

  test('nothing is removed from under a download', async () => {
    await resolveModel(PINNED);
    const lock = tryLock(downloadFolder(PINNED));
    await expect(removeModels()).rejects.toThrow(/is under way/);
    lock.release();
    expect(weightsInstalled()).toBe(true);
  });
});
