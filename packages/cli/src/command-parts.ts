import { type Input, INPUT_FORM, inputSchema } from '@threadwise/contracts';
import { InvalidArgumentError } from 'commander';

export const NAME_ARGUMENT = ['<name>', "the pipeline's name"] as const;

export function examples(...lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  npx threadwise ${line}`).join('\n')}`;
}

export function parseInput(text: string): Input {
  if (!inputSchema.safeParse(text).success) throw new InvalidArgumentError(`Give ${INPUT_FORM}.`);
  return text;
}

export function parseCount(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give a whole number above 0.');
  return Number(text);
}
