import { describeLack, findCudaSetup, lacksOf, providerFolder } from '@threadwise/autograd';
import { UserError } from '@threadwise/contracts';
import { CUDA_WHEEL, fetchWheel, installLibraries } from '@threadwise/hub';
import { display, printable, printResult } from './display.ts';

export async function getCuda(wheel: string | undefined, options: { indexUrl?: string }): Promise<void> {
  const setup = await findCudaSetup();
  if (setup.platform !== 'linux/x64') throw new UserError(lacksOf(setup).map(describeLack).join());
  const index = options.indexUrl ?? (process.env.PIP_INDEX_URL || 'https://pypi.org/simple');
  const path =
    wheel ?? (await fetchWheel(CUDA_WHEEL, index, (progress) => display.progress('get-cuda', progress)));
  await installLibraries(CUDA_WHEEL, path, providerFolder());
  const lacks = lacksOf(await findCudaSetup()).map((lack) => `  - ${describeLack(lack)}`);
  await printResult(
    [
      `Installed the CUDA provider in ${printable(providerFolder())}.`,
      ...(lacks.length > 0 ? ['It cannot be used yet:', ...lacks] : ['"npx threadwise doctor" checks it.']),
    ].join('\n'),
  );
}
