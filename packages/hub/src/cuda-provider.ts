/** ONNX Runtime's CUDA provider, from the makers' Python wheel. It has the version of onnxruntime-node. */
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readFile, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { unescape } from 'node:querystring';
import { text } from 'node:stream/consumers';
import { type Progress, UserError } from '@threadwise/contracts';
import { unzipSync } from 'fflate';
import { cacheFolder } from './environment.ts';
import { fetchBlob } from './fetch-blob.ts';
import { openBody, withProgress } from './request.ts';
import { reasonOf, withRetries } from './retries.ts';

export interface Wheel {
  project: string;
  name: string;
  size: number;
  sha256: string;
  /** The SHA-256 of each library that is taken from it. */
  libraries: Record<string, string>;
}

export const CUDA_WHEEL: Wheel = {
  project: 'onnxruntime-gpu',
  name: 'onnxruntime_gpu-1.31.1-cp311-cp311-manylinux_2_28_x86_64.whl',
  size: 255_560_985,
  sha256: 'e26c475fe361b2015f45b4b824bd13f0bb20204e59b62814e6f0acd5f3d491a6',
  libraries: {
    'libonnxruntime_providers_shared.so': '086ec1d5388f64153d9c63470d126693db9a182c8ce236d3a1119068471b8a0d',
    'libonnxruntime_providers_cuda.so': 'd5290158115fa5569a3fe8f1f4037ee9b0e86658a96e52f852bbb7039aa88137',
  },
};

/** Gives the wheel's path in the cache. `index` is a Python package index, as pip's --index-url names one. */
export async function fetchWheel(
  wheel: Wheel,
  index: string,
  progress: (progress: Progress) => void,
): Promise<string> {
  const path = join(cacheFolder(), wheel.name);
  if (existsSync(path)) return path;
  if (!URL.canParse(index))
    throw new UserError('The package index is no URL. Correct --index-url or PIP_INDEX_URL.');
  const page = new URL(`${index.replace(/\/+$/, '')}/${wheel.project}/`);
  // A company's index often has its password in the URL. It goes only to that server, and into no message.
  const login =
    page.username && Buffer.from(unescape(`${page.username}:${page.password}`)).toString('base64');
  page.username = page.password = '';
  const headersFor = ({ origin }: URL): Record<string, string> =>
    login && origin === page.origin ? { authorization: `Basic ${login}` } : {};
  try {
    const listing = await withRetries(async () =>
      text((await openBody({ name: wheel.project, url: page.href }, 0, headersFor(page))).chunks),
    );
    const link = Array.from(listing.matchAll(/href=["']([^"'#]*)/g), ([, href]) => href!).find((href) =>
      href.includes(wheel.name),
    );
    if (!link) throw new Error('it does not list that file');
    const url = new URL(link.replaceAll('&amp;', '&'), page);
    await fetchBlob(path, { ...wheel, etag: wheel.sha256 }, async (start) =>
      withProgress(wheel, await openBody({ ...wheel, url: url.href }, start, headersFor(url)), progress),
    );
    return path;
  } catch (error) {
    throw new UserError(
      `Could not download ${wheel.name} from ${page.href}: ${reasonOf(error)}. Check the connection, --index-url ` +
        'and HTTPS_PROXY, or download it elsewhere and give its path.',
      { cause: error },
    );
  }
}

/** Puts the libraries of the wheel at `path` into `folder`, if they are the expected ones to the byte. */
export async function installLibraries(
  { name, libraries }: Wheel,
  path: string,
  folder: string,
): Promise<void> {
  const refuse = (fault: string) =>
    new UserError(`${path} ${fault}, so nothing was installed. The provider comes from ${name}.`);
  const entryOf = (library: string) => `onnxruntime/capi/${library}`;
  const wanted = Object.keys(libraries);
  const files = await readFile(path)
    .then((bytes) => unzipSync(bytes, { filter: (file) => wanted.map(entryOf).includes(file.name) }))
    .catch((error: unknown) => {
      throw refuse(`cannot be read as a wheel (${reasonOf(error)})`);
    });
  for (const library of wanted) {
    const bytes = files[entryOf(library)];
    if (!bytes) throw refuse(`has no ${library}`);
    if (createHash('sha256').update(bytes).digest('hex') !== libraries[library])
      throw refuse(`has another ${library} than expected`);
  }
  try {
    for (const library of wanted) {
      await writeFile(join(folder, `${library}.incomplete`), files[entryOf(library)]!);
      await rename(join(folder, `${library}.incomplete`), join(folder, library));
    }
  } catch (error) {
    throw new UserError(
      `The provider cannot be written: ${reasonOf(error)}. Make sure that ${folder} is writable and has room.`,
    );
  }
}
