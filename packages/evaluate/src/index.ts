export * from './evaluate.ts';
export type * from './task-types.ts';
