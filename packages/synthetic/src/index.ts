export { type Claim, type Debate, DEMO_DEBATES, generateDebates } from './debates.ts';
export { VOCABULARY } from './sentences.ts';
export { writeDebatesCsv, writeDebatesSdk } from './write.ts';
