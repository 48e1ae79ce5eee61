export { resolveEncoder, type ResolveOptions } from './resolve-encoder.ts';
