import {
  type Control,
  type DataSummary,
  type Input,
  INPUT_NEEDS,
  lacking,
  type Split,
  SPLITS,
  supportedInputs,
  UserError,
} from '@threadwise/contracts';
import { checkInput, createRenderer } from '@threadwise/featurise';
import { resolveEncoder } from '@threadwise/hub';
import { locateData, readData, readThreads } from '@threadwise/ingest';
import { display } from './display.ts';
import { printable, printResult } from './output.ts';
import { type DataOptions, findSubject } from './subject.ts';

interface RenderOptions extends DataOptions {
  input?: Input;
  control?: Control;
  encoder?: string;
  maxTokens?: number;
  split?: Split;
  limit?: number;
  json?: boolean;
}

export async function render(nameOrPath: string, options: RenderOptions): Promise<void> {
  const subject = findSubject(nameOrPath, options);
  const source = await locateData(subject.data);
  const { splits, summary, whyUnlabelled } = await readData(source, { allowUnlabelled: !options.split });
  // Messages without labels are rendered as `predict` renders them: like test items.
  if (whyUnlabelled) splits.test = (await readThreads(source)).forest;
  const fullest = supportedInputs(summary.features).at(-1)!;
  const { input = fullest, control = null, maxTokens = subject.maxTokens } = options;
  checkFormatGives(input, summary);
  checkInput(input, control, summary.features);

  const encoder = options.encoder ?? subject.encoder;
  const files = await resolveEncoder(encoder, {
    base: options.encoder === undefined ? subject.root : process.cwd(),
    weights: false,
    progress: (progress) => display.progress('encoder', progress),
  });
  const renderer = await createRenderer(files, { input, control, maxTokens });
  display.clear();
  if (!options.json) display.print(`Using the tokenizer of ${printable(encoder)}`);

  let left = options.limit ?? Infinity;
  for (const split of options.split ? [options.split] : SPLITS) {
    for (const { id, label, text, tokens } of await renderer(splits[split], split)) {
      const marks = whyUnlabelled ? { split: null, label: null } : { split, label };
      const about = whyUnlabelled ? 'no label' : `${split}, ${label}`;
      await printResult(
        options.json
          ? JSON.stringify({ id, ...marks, text, tokens: [...tokens] })
          : `${printable(`${id} (${about}, ${tokens.length} tokens)`)}\n${printable(text)}\n`,
      );
      if (--left === 0) return;
    }
  }
}

/** Only a table can be given the column that `checkInput` would advise. */
export function checkFormatGives(input: Input, { layout, features }: DataSummary): void {
  const absent = lacking(features, INPUT_NEEDS[input]);
  if (layout === 'table' || absent.length === 0) return;
  throw new UserError(
    `The input ${input} needs ${absent.join(' and ')}, which this ${layout} data lacks. ` +
      `Use an input that it supports: ${supportedInputs(features).join(', ')}.`,
  );
}
