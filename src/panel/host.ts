import type { Bookmark, PageMessage } from '../protocol/panel';

declare function acquireVsCodeApi(): { postMessage(message: PageMessage): void; setState(bookmark: Bookmark): void };

export const host = acquireVsCodeApi();

/** An event listener that sends one message. */
export function sends(message: PageMessage): () => void {
  return () => host.postMessage(message);
}
