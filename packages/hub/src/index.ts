export { fetchWheel, CUDA_WHEEL, installLibraries } from './cuda-provider.ts';
export { expandHome, cacheFolder } from './environment.ts';
export { resolveEncoder } from './resolve-encoder.ts';
