export { report } from './report.ts';
export { terminalSummary } from './terminal-summary.ts';
export { escape as escapeMarkdown } from './formats/markdown.ts';
export { visible } from './visible-text.ts';
