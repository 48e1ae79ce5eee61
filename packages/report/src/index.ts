export { report } from './report.ts';
export { terminalSummary } from './terminal-summary.ts';
export { fixed, interval, signed } from './wording.ts';
