// The rows of the review picker's pages.
import * as vscode from 'vscode';
import type { AdapterEntry } from '../../protocol/adapters';
import { type Strength, STRENGTHS, type Suggestion } from '../../protocol/rewriting';
import { summarize } from '../adapters/describe';
import { asText, oneLine } from '../text';
import type { Entry } from './search';
import { describeSuggestion } from './wording';

type Action =
  | { type: 'choose'; suggestion: Suggestion | null }
  | { type: 'acceptRest' | 'more' }
  | { type: 'open'; page: 'strength' | 'adapter' }
  | { type: 'change'; options: { strength?: Strength; adapter?: string } };

export interface Row extends vscode.QuickPickItem {
  /** Tells the same row again after the list has changed. */
  key: string;
  /** Active at first, in place of the top row. */
  preferred?: boolean;
  action?: Action;
}

export interface SentencePage {
  /** Absent until the worker has found the sentences. */
  entry?: Entry;
  stage?: string;
  edited: boolean;
  canFindMore: boolean;
  sentences: number;
  /** This sentence and those after it. */
  remaining: number;
  strength?: Strength;
  adapter: string;
}

const STRENGTH_HINTS = { light: 'Change a few words', medium: 'Reword it', strong: 'Restructure it' };
const KEEP: Action = { type: 'choose', suggestion: null };

export function sentenceRows(page: SentencePage): Row[] {
  const { sentences, remaining, strength, adapter } = page;
  const rows = [...resultRows(page), separator('actions')];
  if (remaining > 1) {
    const which = remaining === sentences ? `all ${remaining}` : `the remaining ${remaining}`;
    const label = `$(check-all) Accept the best for ${which} sentences`;
    rows.push({ key: 'rest', label, action: { type: 'acceptRest' } });
  }
  if (sentences > 1) rows.push({ key: 'keep', label: '$(arrow-right) Keep as written', action: KEEP });
  if (page.canFindMore) rows.push({ key: 'more', label: '$(add) More suggestions', action: { type: 'more' } });
  else rows.push({ key: 'more', label: '$(circle-slash) No more suggestions', description: 'Try another strength' });
  return rows.concat(
    {
      key: 'strength',
      label: '$(settings) Strength',
      description: strength,
      action: { type: 'open', page: 'strength' },
    },
    {
      key: 'adapter',
      label: '$(layers) Adapter',
      description: asText(adapter),
      action: { type: 'open', page: 'adapter' },
    },
  );
}

function resultRows({ entry, stage, edited }: SentencePage): Row[] {
  const waiting = waitingRow(stage ?? 'Rewriting');
  if (!entry) return [waiting];
  const { sentence, searching, earlier, choice } = entry;
  const rows = sentence.suggestions.map((suggestion, index): Row => ({
    key: `suggestion ${suggestion.text}`,
    ...describeSuggestion(sentence.source, suggestion.text),
    preferred: choice ? choice.text === suggestion.text : index === earlier?.length,
    action: { type: 'choose', suggestion },
  }));
  const detail = asText(oneLine(sentence.source));
  const note = edited ? 'text was edited meanwhile' : sentence.widened && rows.length > 0 ? 'whole sentence' : '';
  const shown = rows.splice(0, earlier?.length ?? 0);
  if (edited || (note && shown.length > 0)) shown.unshift(separator('note', note));
  if (searching && rows.length === 0) return [...shown, { ...waiting, detail, preferred: true }];
  if (sentence.suggestions.length === 0) {
    const label = `$(info) ${asText(sentence.skipped ?? 'No suggestion was found.')}`;
    rows.push({ key: 'none', label, detail, action: KEEP });
  }
  // The editor reports Enter by row number, and late. One meant for the waiting row must not land on a suggestion.
  return [...shown, separator('new', earlier?.length ? '' : note), ...rows];
}

/** It takes the focus, so that an early Enter does nothing. */
export function waitingRow(stage: string): Row {
  return { key: 'waiting', label: `$(loading~spin) ${stage}…` };
}

export function strengthRows(current: Strength | undefined): Row[] {
  return STRENGTHS.map((strength) => ({
    ...option(strength, strength === current),
    description: STRENGTH_HINTS[strength],
    action: { type: 'change', options: { strength } },
  }));
}

export function adapterRows(adapters: AdapterEntry[], current: AdapterEntry | undefined): Row[] {
  return adapters
    .filter(({ metadata }) => metadata)
    .map((adapter) => ({
      ...option(adapter.name, adapter === current),
      description: asText(summarize(adapter)),
      action: { type: 'change', options: { adapter: adapter.name } },
    }));
}

function option(name: string, current: boolean): Row {
  return { key: name, label: `$(${current ? 'check' : 'blank'}) ${asText(name)}`, preferred: current };
}

function separator(key: string, label = ''): Row {
  return { key, label, kind: vscode.QuickPickItemKind.Separator };
}
