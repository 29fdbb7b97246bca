// Loaded with --require, to stand for conditions that a test cannot set up on every system or as root.
//   BROKEN_DISK: JSON { folder, code, afterBytes }. Writes under the folder fail with the code once that much is written.
//   NETWORK_LOG: a file that gets a line for each attempt to use the network, which then fails.
const dgram = require('node:dgram');
const dns = require('node:dns');
const fs = require('node:fs');
const net = require('node:net');

if (process.env.BROKEN_DISK) {
  const { folder, code, afterBytes = 0 } = JSON.parse(process.env.BROKEN_DISK);
  const affects = (path) => String(path).startsWith(folder);
  const failure = (path) => Object.assign(new Error(`${code}: ${path}`), { code });
  const { appendFileSync, mkdirSync, writeFileSync } = fs;
  const { writeFile } = fs.promises;
  let room = afterBytes;
  let writingThrough = false;

  // As on a real disk, the part that fits is written.
  const write = (path, chunk) => {
    const bytes = Buffer.from(chunk);
    writingThrough = true;
    appendFileSync(path, bytes.subarray(0, Math.max(0, room)));
    writingThrough = false;
    if ((room -= bytes.length) < 0 && bytes.length > 0) throw failure(path);
  };
  const open = (path, flag = 'w') => {
    if (code === 'EROFS') throw failure(path);
    fs.closeSync(fs.openSync(path, flag));
  };
  fs.writeFileSync = (path, data, options) => {
    if (writingThrough || !affects(path)) return writeFileSync(path, data, options);
    open(path, options?.flag);
    write(path, data);
  };
  fs.promises.writeFile = async (path, data, options) => {
    if (!affects(path)) return writeFile(path, data, options);
    open(path, options?.flag);
    for await (const chunk of typeof data === 'string' ? [data] : data) write(path, chunk);
  };
  fs.mkdirSync = (path, options) => {
    if (code === 'EROFS' && affects(path) && !fs.existsSync(path)) throw failure(path);
    return mkdirSync(path, options);
  };
}

if (process.env.NETWORK_LOG) {
  const doors = [
    [net.Socket.prototype, 'connect'],
    [dgram.Socket.prototype, 'send'],
    [dns, 'lookup'],
  ];
  for (const [owner, name] of doors) {
    owner[name] = () => {
      fs.appendFileSync(process.env.NETWORK_LOG, `${name}\n`);
      throw new Error('The network is closed in this test.');
    };
  }
}
