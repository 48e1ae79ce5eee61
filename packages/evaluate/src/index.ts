export type * from './task-types.ts';
