import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

export interface HubEnvironment {
  endpoint: string;
  cache: string;
  /** The variable that forbids downloads, if one does. */
  offline: string | undefined;
  token: string | undefined;
}

/** Reads the variables of Python's huggingface_hub, with its defaults and order of precedence. */
export function hubEnvironment(): HubEnvironment {
  const home = expandPath(variable('HF_HOME') ?? join(caches(), 'huggingface'));
  const savedToken = expandPath(variable('HF_TOKEN_PATH') ?? join(home, 'token'));
  const offline = variable('HF_HUB_OFFLINE') ? 'HF_HUB_OFFLINE' : 'TRANSFORMERS_OFFLINE';
  return {
    endpoint: (variable('HF_ENDPOINT') ?? 'https://huggingface.co').replace(/\/+$/, ''),
    cache: resolve(
      expandPath(variable('HF_HUB_CACHE') ?? variable('HUGGINGFACE_HUB_CACHE') ?? join(home, 'hub')),
    ),
    offline: /^(1|on|yes|true)$/i.test(variable(offline) ?? '') ? offline : undefined,
    token:
      variable('HF_TOKEN') ?? (existsSync(savedToken) ? readFileSync(savedToken, 'utf8').trim() : undefined),
  };
}

/** For what threadwise keeps about this user's machines, outside any workspace. */
export function cacheFolder(): string {
  return expandPath(join(caches(), 'threadwise'));
}

const caches = () => variable('XDG_CACHE_HOME') ?? '~/.cache';

export function expandHome(path: string): string {
  return path.replace(/^~(?=$|[/\\])/, homedir);
}

/** Python also fills in `$NAME` and `${NAME}`, and leaves one that is not set. */
function expandPath(path: string): string {
  return expandHome(path).replace(
    /\$(?:(\w+)|\{(\w+)\})/g,
    (whole, bare?: string, braced?: string) => process.env[bare ?? braced!] ?? whole,
  );
}

/** A blank variable counts as unset. */
function variable(name: string): string | undefined {
  return process.env[name]?.trim() || undefined;
}
