// Runs once before the editor tests: packages the extension, and has the editor install that VSIX.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { runVSCodeCommand } from '@vscode/test-electron';
import { codeServerCommand } from '../../scripts/editors/codeServer';
import { findEditor } from '../../scripts/editors/find';
import { buildWithNotices } from '../../scripts/notices';
import { packageExtension } from '../../scripts/package';
import { editorCache } from '../../scripts/system';

export default async function install({ provide }) {
  const profile = mkdtempSync(join(tmpdir(), 'lapa-install-'));
  const extensions = join(profile, 'extensions');
  await buildWithNotices();
  const vsix = await packageExtension(profile);
  const editor = await findEditor();
  if (editor.kind === 'server') {
    const { command, args, env } = codeServerCommand(editor, { profile, extensions });
    execFileSync(command, [...args, '--install-extension', vsix], { env });
  } else {
    const args = ['--install-extension', vsix, `--extensions-dir=${extensions}`, `--user-data-dir=${profile}`];
    await runVSCodeCommand(args, { version: editor.version, cachePath: editorCache });
  }
  provide('extensions', extensions);
  provide(
    'extensionName',
    readdirSync(extensions).find((name) => name.startsWith('lapa.')),
  );
  return () => rmSync(profile, { recursive: true, force: true });
}
