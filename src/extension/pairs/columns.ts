import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { ColumnQuestion, PairsFile } from '../../protocol/pairs';
import { answered } from '../notifications';
import { asText, oneLine } from '../text';

/** Asks which columns to read, showing each one's first cells. */
export async function askForColumns(file: PairsFile, question: ColumnQuestion): Promise<PairsFile> {
  const title = `Columns of ${basename(file.path)}`;
  const sourceColumn = await ask(question, `${title} (1/2)`, 'Which column has the original sentences?');
  const targetColumn = await ask(question, `${title} (2/2)`, 'Which column has their rewrites?', sourceColumn);
  return { ...file, sourceColumn, targetColumn };
}

async function ask(
  { columns, preview }: ColumnQuestion,
  title: string,
  placeHolder: string,
  taken?: string,
): Promise<string> {
  const items = columns.map((column, index) => ({
    column,
    label: /^\d+$/.test(column) ? `Column ${column}` : asText(column),
    detail: asText(
      oneLine(
        preview
          .map((row) => row[index])
          .filter(Boolean)
          .join(' | '),
      ),
    ),
  }));
  const options = { title, placeHolder, matchOnDetail: true, ignoreFocusOut: true };
  return answered(
    await vscode.window.showQuickPick(
      items.filter(({ column }) => column !== taken),
      options,
    ),
  ).column;
}
