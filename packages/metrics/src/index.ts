export * from './f1.ts';
export * from './task-score.ts';
