export { type Claim, type Debate, DEMO_DEBATES, generateDebates } from './debates.ts';
export { type Stance, VOCABULARY } from './sentences.ts';
export { writeDebatesCsv, writeDebatesSdk } from './write.ts';
