// Locks and temporary files carry their owner in their name, so that what a dead process left can be told apart.
import { createHash, randomBytes } from 'node:crypto';
import { hostname } from 'node:os';

const HOST = createHash('sha256').update(hostname()).digest('hex').slice(0, 8);
const OWNED_NAME = /^\.lapa-(?<host>\w{8})-(?<pid>\d+)-\w{8}\.(?<kind>tmp|lock)$/;

type Kind = 'tmp' | 'lock';

export function ownedName(kind: Kind): string {
  return `.lapa-${HOST}-${process.pid}-${randomBytes(4).toString('hex')}.${kind}`;
}

export function isOwnedName(name: string, kind: Kind): boolean {
  return OWNED_NAME.exec(name)?.groups?.kind === kind;
}

/** False for a process on another machine, which cannot be asked. */
export function ownerHasExited(name: string): boolean {
  const owner = OWNED_NAME.exec(name)?.groups;
  if (owner?.host !== HOST) return false;
  try {
    process.kill(Number(owner.pid), 0);
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH';
  }
}
