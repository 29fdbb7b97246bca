import { type Dispatcher, EnvHttpProxyAgent, request } from 'undici';
import { isCommit } from './cache';
import { hubEndpoint, hubTimeoutMs, hubToken } from './environment';
import { type HubFile, MODEL_FILES, type Revision } from './pinned';
import { downloadError, type Source } from './source';

const MAX_REDIRECTS = 10;

type Reply = Dispatcher.ResponseData;

/** One model on a hub that is reached over HTTP, through the environment's proxy. */
export class HubServer implements Source {
  readonly label: string;
  private readonly dispatcher: Dispatcher;

  constructor(
    private readonly name: string,
    private readonly signal?: AbortSignal,
  ) {
    if (!URL.canParse(hubEndpoint())) throw downloadError(name, 'HF_ENDPOINT is not a valid address');
    this.label = new URL(hubEndpoint()).host;
    this.dispatcher = proxyAgent(name);
  }

  /** The sizes and hashes at a commit, or on the main branch. */
  async describe(commit?: string): Promise<Revision> {
    const files: HubFile[] = [];
    for (const name of MODEL_FILES) {
      const { headers, body } = await this.ask('HEAD', commit ?? 'main', name);
      await body.dump();
      commit ??= String(headers['x-repo-commit']);
      const hash = String(headers['x-linked-etag'] ?? headers.etag).replace(/^W\/|"/g, '');
      const bytes = Number(headers['x-linked-size'] ?? headers['content-length']);
      if (!isCommit(commit) || !/^([0-9a-f]{40}|[0-9a-f]{64})$/.test(hash) || !(bytes > 0)) {
        throw downloadError(this.name, `${this.label} gave no commit, size or hash to check ${name} by`);
      }
      files.push({ name, bytes, hash });
    }
    return { commit: commit!, files };
  }

  async open(commit: string, file: HubFile, start: number): ReturnType<Source['open']> {
    const range = start > 0 ? { range: `bytes=${start}-` } : undefined;
    const { statusCode, headers, body } = await this.ask('GET', commit, file.name, range);
    const from = statusCode === 206 ? start : 0;
    const length = headers['content-length'];
    if (length !== undefined && Number(length) !== file.bytes - from) {
      throw downloadError(this.name, `${this.label} offered ${length} bytes of ${file.name}, not ${file.bytes - from}`);
    }
    return { start: from, chunks: body };
  }

  async close(): Promise<void> {
    await this.dispatcher.destroy();
  }

  private async ask(method: 'GET' | 'HEAD', revision: string, file: string, extra?: { range: string }): Promise<Reply> {
    let url = new URL(`${hubEndpoint()}/${this.name}/resolve/${revision}/${file}`);
    const { origin } = url;
    const { dispatcher, signal } = this;
    let commit;
    for (let hop = 0; hop < MAX_REDIRECTS; hop++) {
      // Large files are on other hosts, which must not see the token.
      const token = url.origin === origin && hubToken();
      const headers = { 'user-agent': 'lapa', ...extra, ...(token && { authorization: `Bearer ${token}` }) };
      const reply = await request(url, { method, headers, dispatcher, signal });
      // Closing the dispatcher fails every body that was left unread.
      reply.body.on('error', () => undefined);
      commit = reply.headers['x-repo-commit'] ??= commit;
      const { location } = reply.headers;
      if (reply.statusCode < 300 || reply.statusCode >= 400 || !location) return this.checked(reply, file);
      // The hub describes a large file in its redirect.
      if (method === 'HEAD' && reply.headers['x-linked-size']) return reply;
      await reply.body.dump();
      url = new URL(String(location), url);
    }
    throw downloadError(this.name, `${this.label} redirects without end`);
  }

  private checked(reply: Reply, file: string): Reply {
    const { statusCode: status, headers } = reply;
    const answer = `${this.label} answered ${status}`;
    if (status === 408 || status === 429 || status >= 500) throw new Error(`the answer was ${status}`);
    if (status === 401 || status === 403) {
      throw downloadError(this.name, `${answer}. Check the name; a private or gated model needs a valid HF_TOKEN`);
    }
    if (status === 404) throw downloadError(this.name, `${answer}: there is no such model, or it has no ${file}`);
    if (status !== 200 && status !== 206) throw downloadError(this.name, `${answer} for ${file}`);
    if (String(headers['content-type']).includes('text/html')) {
      throw downloadError(this.name, `a web page came in place of ${file}. The network may want a sign-in or a proxy`);
    }
    return reply;
  }
}

function proxyAgent(name: string): Dispatcher {
  // The agent announces on stderr that it is experimental, which is of no use to a user.
  const { emitWarning } = process;
  process.emitWarning = () => undefined;
  try {
    const options = { proxyTunnel: false, headersTimeout: hubTimeoutMs(), bodyTimeout: hubTimeoutMs() };
    return new EnvHttpProxyAgent(options);
  } catch {
    throw downloadError(name, 'HTTPS_PROXY or HTTP_PROXY is not an address such as http://proxy:8080');
  } finally {
    process.emitWarning = emitWarning;
  }
}
