import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    // The engine already uses every core.
    fileParallelism: false,
    testTimeout: 120_000,
    hookTimeout: 300_000,
    projects: [
      { extends: true, test: { name: 'node', include: ['test/**/*.test.ts'], exclude: ['test/editor/**'] } },
      {
        extends: true,
        test: {
          name: 'editor',
          include: ['test/editor/**/*.test.ts'],
          globalSetup: 'test/editor/install.ts',
          expect: { poll: { timeout: 30_000 } },
        },
      },
    ],
  },
});
