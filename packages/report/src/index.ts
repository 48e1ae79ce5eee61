export { report, type ReportInputs, type ReportTaskSettings } from './report.ts';
export { terminalSummary } from './terminal-summary.ts';
export { escape as escapeMarkdown } from './formats/markdown.ts';
