import { spawn, spawnSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { scratchFolder } from './scratch-folder.ts';

const INSTALLED = join(
  process.env.XDG_CACHE_HOME || join(homedir(), '.cache'),
  'threadwise/rclone/bin/rclone',
);

/** Undefined unless scripts/s3-install.sh, or the user, has installed one that serves S3. */
export const RCLONE = [INSTALLED, 'rclone'].find((program) =>
  String(spawnSync(program, ['serve', 's3', '--help']).stdout).includes('--auth-key'),
);

/** With these, the AWS client reads none of the user's files and asks no metadata service. */
export const S3_ENVIRONMENT = {
  AWS_ACCESS_KEY_ID: 'threadwise',
  AWS_SECRET_ACCESS_KEY: 'not-a-secret',
  AWS_EC2_METADATA_DISABLED: 'true',
  AWS_CONFIG_FILE: '/dev/null',
  AWS_SHARED_CREDENTIALS_FILE: '/dev/null',
};

/**
 * A real S3 server on loopback, for the length of a test. `folder` holds the objects of its bucket "lab". The server
 * may not notice a file that a test adds, removes or resizes there.
 */
export async function startS3Server(): Promise<{ endpoint: string; folder: string }> {
  const root = scratchFolder();
  mkdirSync(join(root, 'lab'));
  const key = `${S3_ENVIRONMENT.AWS_ACCESS_KEY_ID},${S3_ENVIRONMENT.AWS_SECRET_ACCESS_KEY}`;
  // Leave the cache of listings on: with `--dir-cache-time 0s`, rclone's timers spin and starve its requests.
  const options = ['--addr', '127.0.0.1:0', '--auth-key', key, '--config', ''];
  const server = spawn(RCLONE!, ['serve', 's3', root, ...options], {
    env: { PATH: process.env.PATH, HOME: scratchFolder() },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  onTestFinished(() => void server.kill('SIGKILL'));
  const endpoint = await new Promise<string>((resolve, reject) => {
    let log = '';
    server.stderr.on('data', (chunk: Buffer) => {
      const address = /(http:\/\/127\.0\.0\.1:\d+)\//.exec((log += chunk.toString()))?.[1];
      if (address) resolve(address);
    });
    server.on('close', () => reject(new Error(`rclone ended:\n${log}`)));
  });
  return { endpoint, folder: join(root, 'lab') };
}
