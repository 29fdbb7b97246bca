import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { onTestFinished } from 'vitest';

export const COMMIT = 'c'.repeat(40);

/** A server on loopback that closes when the test ends. */
export async function listen(handler) {
  const server = createServer(handler).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return { server, url: `http://127.0.0.1:${server.address().port}` };
}

export function hubHash(name, bytes) {
  const hash = name.endsWith('.safetensors')
    ? createHash('sha256')
    : createHash('sha1').update(`blob ${bytes.length}\0`);
  return hash.update(bytes).digest('hex');
}

/**
 * Serves `files` for every model, as the hub does. `hub.intercept(request, response, reply)` may take over a request
 * by returning true; `reply` holds the status, headers and body that it would have had.
 */
export async function fakeHub(files) {
  const hub = { requests: [], intercept: () => false };
  const { url } = await listen((request, response) => {
    const file = request.url.split('/').at(-1);
    const {
      method,
      headers: { range, authorization },
    } = request;
    hub.requests.push({ method, file, range, authorization });
    if (!files[file]) return void response.writeHead(404).end();
    const body = files[file].subarray(Number(/\d+/.exec(range ?? '0')));
    const headers = { 'x-repo-commit': COMMIT, etag: `"${hubHash(file, files[file])}"`, 'content-length': body.length };
    const reply = {
      file,
      status: range ? 206 : 200,
      headers,
      body,
      weights: method === 'GET' && file.endsWith('tensors'),
    };
    if (!hub.intercept(request, response, reply)) response.writeHead(reply.status, headers).end(body);
  });
  return Object.assign(hub, { url });
}

/** Variables that keep a test away from the real cache, hub, token and proxy. */
export function hubVariables(home, endpoint) {
  const unset = [
    'HF_HUB_CACHE',
    'HUGGINGFACE_HUB_CACHE',
    'HF_ASSETS_CACHE',
    'HF_HUB_OFFLINE',
    'HF_TOKEN',
    'HF_TOKEN_PATH',
    'HTTP_PROXY',
    'HTTPS_PROXY',
    'NO_PROXY',
    'http_proxy',
    'https_proxy',
    'no_proxy',
  ];
  return { ...Object.fromEntries(unset.map((name) => [name, undefined])), HF_HOME: home, HF_ENDPOINT: endpoint };
}
