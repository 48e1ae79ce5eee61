import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { ReadStream } from 'node:fs';
import { pipeline } from 'node:stream';
import { UserError } from '@threadwise/contracts';
import { checkInflation } from './inflation.ts';

/**
 * A file's bytes as the zstd program unpacks them. Reddit's dumps need a window of 2 GiB, which Node 20 lacks, as does
 * every package that installs without a script.
 */
export async function* unzstd(path: string, file: ReadStream): AsyncGenerator<Buffer> {
  const zstd = spawn('zstd', ['--decompress', '--stdout', '--quiet', '--long=31'], {
    stdio: ['pipe', 'pipe', 'ignore'],
  });
  const ended = once(zstd, 'close').catch(() => null);
  // A broken pipe shows in the exit code.
  pipeline(file, zstd.stdin, () => undefined);
  try {
    let length = 0;
    for await (const chunk of zstd.stdout as AsyncIterable<Buffer>) {
      checkInflation(path, file.bytesRead, (length += chunk.length));
      yield chunk;
    }
    const outcome = await ended;
    if (!outcome)
      throw new UserError(
        `${path} is packed with zstd, and no program of that name is on the PATH. Install it, or unpack the file elsewhere with zstd -d --long=31.`,
      );
    if (outcome[0] !== 0)
      throw new UserError(
        `${path} is packed with zstd, but damaged or cut short. Copy or download it again.`,
      );
  } finally {
    zstd.kill();
    file.destroy();
  }
}
