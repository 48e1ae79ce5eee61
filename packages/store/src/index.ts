export { digestFile, digestJson } from './digest.ts';
export { withLock } from './lock.ts';
export { rememberedDigest } from './remembered-digest.ts';
export { replaceFile } from './replace-file.ts';
export { blobPath, findRecord, produce } from './store.ts';
export { type Facts, type Ingredients, taskKey, type TaskRecord } from './task-record.ts';
