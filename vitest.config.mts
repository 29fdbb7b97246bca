import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    testTimeout: 180_000,
    hookTimeout: 300_000,
    projects: [
      {
        extends: true,
        // Tiny models keep about one core busy, and more files at once would multiply the real ones' memory.
        test: { name: 'node', include: ['test/**/*.test.ts'], exclude: ['test/editor/**'], maxWorkers: 2 },
      },
      {
        extends: true,
        test: {
          name: 'editor',
          // An editor and its browser need the machine to themselves.
          maxWorkers: 1,
          sequence: { groupOrder: 1 },
          include: ['test/editor/**/*.test.ts'],
          globalSetup: 'test/editor/install.ts',
          expect: { poll: { timeout: 30_000 } },
        },
      },
    ],
  },
});
