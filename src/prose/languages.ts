import { basename, extname } from 'node:path';

/** File extensions by VS Code language id. */
const EXTENSIONS: Record<string, string> = {
  mdx: 'mdx',
  latex: 'tex ltx',
  restructuredtext: 'rst rest',
  html: 'html htm xhtml',
  xml: 'xml dita resx',
  vue: 'vue',
  svelte: 'svelte',
  plaintext: 'txt text',
  yaml: 'yml yaml',
  json: 'json arb',
  jsonc: 'jsonc',
  jsonl: 'jsonl',
  javascript: 'js mjs cjs',
  javascriptreact: 'jsx',
  typescript: 'ts mts cts',
  typescriptreact: 'tsx',
  python: 'py pyi',
  c: 'c h',
  cpp: 'cc cpp cxx hh hpp',
  csharp: 'cs',
  'objective-c': 'm',
  java: 'java',
  kotlin: 'kt kts',
  scala: 'scala',
  groovy: 'groovy gradle',
  swift: 'swift',
  dart: 'dart',
  go: 'go',
  rust: 'rs',
  php: 'php',
  ruby: 'rb',
  perl: 'pl pm',
  r: 'r',
  julia: 'jl',
  shellscript: 'sh bash zsh',
  powershell: 'ps1',
  toml: 'toml',
  lua: 'lua',
  sql: 'sql',
  haskell: 'hs',
  css: 'css',
  scss: 'scss',
  less: 'less',
};

const FILE_NAMES = new Map([
  ['COMMIT_EDITMSG', 'git-commit'],
  ['MERGE_MSG', 'git-commit'],
  ['Dockerfile', 'dockerfile'],
  ['Makefile', 'makefile'],
]);

/** The VS Code language id for a file. Markdown is the default. */
export function languageOfFile(path: string): string {
  const extension = extname(path).slice(1).toLowerCase();
  const byExtension = Object.keys(EXTENSIONS).find((id) => EXTENSIONS[id].split(' ').includes(extension));
  return FILE_NAMES.get(basename(path)) ?? byExtension ?? 'markdown';
}
