export { report } from './report.ts';
export { terminalSummary } from './terminal-summary.ts';
