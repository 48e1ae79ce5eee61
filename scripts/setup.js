// Brings a checkout up to date: installs what package-lock.json names, if that has not been done, and builds.
import { spawnSync } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { ensureBuilt } from './build.js';

const root = join(import.meta.dirname, '..');
const lock = join(root, 'package-lock.json');
const installed = join(root, 'node_modules', '.package-lock.json');

// npm writes its own record last, so one that is older than the lock file is from an earlier install.
if (!existsSync(installed) || statSync(installed).mtimeMs < statSync(lock).mtimeMs) {
  console.error('Installing the dependencies...');
  // So that ONNX Runtime's install script downloads nothing, should an upgrade put it back in the lock file.
  const env = { ONNXRUNTIME_NODE_INSTALL: 'skip', ...process.env };
  const command = existsSync(installed) ? 'install' : 'ci';
  const { status } = spawnSync(`npm ${command} --include=dev --loglevel=error`, {
    cwd: root,
    env,
    shell: true,
    stdio: ['ignore', 2, 2],
  });
  if (status !== 0) process.exit(status ?? 1);
}
await ensureBuilt();
