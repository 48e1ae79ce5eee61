export { report, type ReportInputs, type ReportTaskSettings } from './report.ts';
export { terminalSummary } from './terminal-summary.ts';
