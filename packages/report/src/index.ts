export { escapeMarkdown } from './formats/markdown.ts';
export { report } from './report.ts';
export { terminalSummary } from './terminal-summary.ts';
export { visible } from './visible-text.ts';
