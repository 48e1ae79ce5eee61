import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

export interface HubEnvironment {
  endpoint: string;
  cache: string;
  offline: boolean;
  token: string | undefined;
}

/** Reads the variables of Python's huggingface_hub, with its defaults and order of precedence. */
export function hubEnvironment(): HubEnvironment {
  const home = expandHome(
    variable('HF_HOME') ?? join(variable('XDG_CACHE_HOME') ?? '~/.cache', 'huggingface'),
  );
  const savedToken = join(home, 'token');
  return {
    endpoint: (variable('HF_ENDPOINT') ?? 'https://huggingface.co').replace(/\/+$/, ''),
    cache: resolve(expandHome(variable('HF_HUB_CACHE') ?? join(home, 'hub'))),
    offline: /^(1|on|yes|true)$/i.test(variable('HF_HUB_OFFLINE') ?? ''),
    token:
      variable('HF_TOKEN') ?? (existsSync(savedToken) ? readFileSync(savedToken, 'utf8').trim() : undefined),
  };
}

export function expandHome(path: string): string {
  return path.replace(/^~(?=$|[/\\])/, homedir);
}

/** A blank variable counts as unset. */
function variable(name: string): string | undefined {
  return process.env[name]?.trim() || undefined;
}
