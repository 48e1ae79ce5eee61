export { expandHome } from './environment.ts';
export { resolveEncoder } from './resolve-encoder.ts';
