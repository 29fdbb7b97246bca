import js from '@eslint/js';
import globals from 'globals';
import tseslint from 'typescript-eslint';

// Each folder of src imports only from the rows before its own.
const layers = [
  ['protocol'], ['disk'], ['weights'], ['prose'], ['pairs'], ['metrics'], ['graph'], ['engines'], ['models'],
  ['training'], ['rewriting'], ['workspace'], ['jobs'], ['cli', 'worker'], ['panel'], ['extension'],
];
const soleImporter = { vscode: 'extension', 'onnxruntime-node': 'engines' };

const boundaries = layers.flatMap((row, index) =>
  row.map((folder) => ({
    files: [`src/${folder}/**`],
    rules: {
      'no-restricted-imports': ['error', {
        paths: Object.entries(soleImporter)
          .filter(([, owner]) => owner !== folder)
          .map(([name, owner]) => ({ name, message: `Only src/${owner} imports ${name}.` })),
        patterns: layers.slice(index).flat().filter((other) => other !== folder).map((other) => ({
          regex: `^(\\.\\./)+${other}/`,
          message: `src/${folder} must not know src/${other}.`,
        })),
      }],
    },
  })),
);

export default tseslint.config(
  { ignores: ['dist', '.cache', '.vscode-test'] },
  js.configs.recommended,
  tseslint.configs.recommended,
  { languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  { files: ['**/*.js'], rules: { '@typescript-eslint/no-require-imports': 'off' } },
  {
    files: ['src/**'],
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      eqeqeq: 'error',
    },
  },
  boundaries,
);
