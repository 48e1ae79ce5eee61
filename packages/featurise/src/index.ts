export { characters, type CharactersInputs, type CharactersSettings } from './characters.ts';
export { featurise, type FeaturiseInputs, type FeaturiseSettings } from './featurise.ts';
export type { RenderSettings } from './fit.ts';
export { checkInput } from './layouts.ts';
export { createRenderer, type RenderedItem, type Renderer } from './renderer.ts';
export { tokenise, type TokeniseInputs, type TokeniseSettings } from './tokenise.ts';
export { pool } from './pool/pool.ts';
export { sentences } from './pool/sentences.ts';
