export * from './f1.ts';
