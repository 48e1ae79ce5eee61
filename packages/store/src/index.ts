export { openArchive, writeArchive } from './archive.ts';
export { RemoteFailure } from './attempts.ts';
export { blobPath, distrustBlob, hasBlob } from './blobs.ts';
export { checkStore, removeFaults } from './check-store.ts';
export { type Claim, writeClaim } from './claims.ts';
export { digestFile, digestJson } from './digest.ts';
export { findGarbage, type Garbage } from './garbage.ts';
export { takeInventory } from './inventory.ts';
export { ifUnlocked, withLock } from './lock.ts';
export { onExit, removeAfter } from './on-exit.ts';
export { openRemote } from './open-remote.ts';
export { markWritten, withScratch } from './ownership.ts';
export { rememberedDigest } from './remembered-digest.ts';
export { isArchive, isBucket, type Origin } from './remote.ts';
export { replaceFile, replaceText, writeChunks } from './replace-file.ts';
export { findRecord, produce, readRecord, recordPath, writeRecord } from './store.ts';
export {
  type Facts,
  type Ingredients,
  isWeights,
  type Output,
  taskKey,
  type TaskRecord,
} from './task-record.ts';
export { fetchBlob, fetchRecord, type Parcel, send, StoreUnwritable } from './transfer.ts';
