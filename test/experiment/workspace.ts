import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { vi } from 'vitest';
import { runJob } from '../../src/jobs';
import { newFolder, ROOT } from '../faults/processes';
import { hubVariables } from '../weights/fakeHub';

for (const [name, value] of Object.entries({ ...hubVariables(newFolder()), HF_HUB_OFFLINE: '1' }))
  vi.stubEnv(name, value);

/** An empty workspace whose jobs run in this process. `events` holds those of the last job. */
export function newWorkspace(path = newFolder()) {
  const context = {
    workspace: path,
    resources: join(ROOT, 'resources'),
    runtime: { threads: 1, device: 'cpu', precision: 'float32' },
  };
  const events = [];
  return {
    path,
    events,
    context: { ...context, emit: () => undefined, signal: new AbortController().signal },
    write(name, content) {
      const text = Array.isArray(content) ? content.map((line) => `${JSON.stringify(line)}\n`).join('') : content;
      mkdirSync(dirname(join(path, name)), { recursive: true });
      writeFileSync(join(path, name), typeof text === 'string' ? text : JSON.stringify(text));
    },
    run(name, request, stopAt?) {
      const stop = new AbortController();
      events.length = 0;
      const emit = (event) => {
        events.push(event);
        if (stopAt?.(event)) stop.abort();
      };
      return runJob(name, request, { ...context, emit, signal: stop.signal });
    },
  };
}
