import { dataSettingsSchema } from '@threadwise/contracts';
import { Option } from 'commander';

export const NAME_ARGUMENT = ['<name>', "the pipeline's name"] as const;

export function examples(...lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  npx threadwise ${line}`).join('\n')}`;
}

export function formatOption(): Option {
  const formats = dataSettingsSchema.shape.format.unwrap().options;
  return new Option('--format <format>', 'recognised from the path unless set').choices(formats);
}
