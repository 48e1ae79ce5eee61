export { resolveEncoder, type ResolveOptions, type TokenizerFiles } from './resolve-encoder.ts';
