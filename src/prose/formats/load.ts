import type { Format } from '../block';
import { codeFormat } from './code';
import { html } from './html';
import { latex } from './latex';
import { commitMessage, plainText } from './plain';
import { restructuredText } from './rst';

/** The format for a VS Code language id. Parsers load on first use, and an unknown language is plain text. */
export async function loadFormat(language: string): Promise<Format> {
  switch (language) {
    case 'markdown':
    case 'quarto':
    case 'rmd':
      return (await import('./markdown')).markdown;
    case 'mdx':
      return (await import('./markdown')).mdx;
    case 'yaml':
    case 'dockercompose':
    case 'github-actions-workflow':
      return (await import('./yaml')).yaml;
    case 'latex':
    case 'tex':
      return latex;
    case 'restructuredtext':
      return restructuredText;
    case 'html':
    case 'xml':
    case 'vue':
    case 'svelte':
    case 'handlebars':
      return html;
    case 'git-commit':
    case 'scminput':
      return commitMessage;
    default:
      return codeFormat(language) ?? plainText;
  }
}
