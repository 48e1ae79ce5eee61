import { resolve } from 'node:path';
import {
  type Control,
  type DataSummary,
  type Input,
  inputNeeds,
  isUserError,
  lacking,
  type Split,
  SPLITS,
  supportedInputs,
  truncationOf,
  UserError,
} from '@threadwise/contracts';
import { checkInput, createRenderer, type RenderedItem } from '@threadwise/featurise';
import { resolveEncoder } from '@threadwise/hub';
import {
  chooseSomeItems,
  forestParts,
  isModelFolder,
  memberFolder,
  readNewData,
} from '@threadwise/inference';
import { readData, readThreads } from '@threadwise/ingest';
import { locateData } from '@threadwise/readers';
import { type DataFlags, settingsOfFlags } from './data-flags.ts';
import { display, printable, printResult } from './display.ts';
import { findModel } from './find-model.ts';
import { findSubject } from './subject.ts';

interface RenderOptions extends DataFlags {
  input?: Input;
  control?: Control;
  encoder?: string;
  maxTokens?: number;
  split?: Split;
  limit?: number;
  json?: boolean;
}

/** An item, with its split and label if it has them. */
type Shown = Pick<RenderedItem, 'id' | 'text' | 'tokens'> & { split: Split | null; label: string | null };

export async function render(nameOrPath: string, options: RenderOptions): Promise<void> {
  const { encoder } = options;
  const items =
    encoder !== undefined && isModelFolder(encoder)
      ? asPredicted(nameOrPath, encoder, options)
      : asTrained(nameOrPath, options);
  let left = options.limit ?? Infinity;
  for await (const { id, split, label, text, tokens } of items) {
    const about = split === null ? 'no label' : `${split}, ${label!}`;
    await printResult(
      options.json
        ? JSON.stringify({ id, split, label, text, tokens: [...tokens] })
        : `${printable(`${id} (${about}, ${tokens.length} tokens)`)}\n${printable(text)}\n`,
    );
    if (--left === 0) return;
  }
}

/** What `predict` reads with an exported model, in its order. */
async function* asPredicted(
  nameOrPath: string,
  folder: string,
  options: RenderOptions,
): AsyncIterable<Shown> {
  const { description, tokenizer } = await findModel(folder, {});
  if (!description.rendering)
    throw new UserError(
      description.members
        ? `The model in ${folder} is made of others. Give the folder of one: ${description.members.map((name, i) => `${memberFolder(i)} is ${name}`).join(', ')}.`
        : `The model in ${folder} reads no tokens. \`predict --text\` shows each text as it is masked.`,
    );
  const { input = description.rendering.input, maxTokens = description.rendering.maxTokens } = options;
  const { control = null, subset = description.data.subset } = options;
  const model = {
    ...description,
    rendering: { ...description.rendering, input, maxTokens },
    data: { ...description.data, ...(subset && { subset }) },
  };
  const { data } = findSubject(nameOrPath, options);
  const given = data.path === resolve(nameOrPath) ? nameOrPath : data;
  const newData = await readNewData({ description: model, trainingData: null }, given, {
    settings: settingsOfFlags(options),
  });
  const forest = chooseSomeItems(model, newData);

  // Labels that could not be trained on are no obstacle to predicting.
  const labelled = await readData(newData.located, { allowUnlabelled: !options.split }).catch(
    (error: unknown) => {
      if (options.split ?? !isUserError(error)) throw error;
    },
  );
  const splits = labelled && !labelled.whyUnlabelled ? SPLITS : [];
  const marks = new Map(
    splits.flatMap((split) =>
      labelled!.splits[split].items.map(({ id, label }) => [id, { split, label }] as const),
    ),
  );
  const items = forest.items.filter(({ id }) => !options.split || marks.get(id)?.split === options.split);

  const renderer = await createRenderer(tokenizer!, { ...model.rendering, control });
  if (!options.json) display.print(`Reading as the model in ${printable(folder)} does`);
  for (const part of forestParts({ ...forest, items })) {
    for (const item of await renderer(part, 'test'))
      yield { ...item, split: null, label: null, ...marks.get(item.id) };
  }
}

async function* asTrained(nameOrPath: string, options: RenderOptions): AsyncIterable<Shown> {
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
  const renderer = await createRenderer(files, {
    input,
    control,
    maxTokens,
    truncation: truncationOf(subject.recipe),
  });
  display.clear();
  if (!options.json) display.print(`Using the tokenizer of ${printable(encoder)}`);

  for (const split of options.split ? [options.split] : SPLITS) {
    for (const item of await renderer(splits[split], split))
      yield whyUnlabelled ? { ...item, split: null, label: null } : { ...item, split };
  }
}

/** Only a table can be given the column that `checkInput` would advise. */
export function checkFormatGives(input: Input, { layout, features }: DataSummary): void {
  const absent = lacking(features, inputNeeds(input));
  if (layout === 'table' || absent.length === 0) return;
  throw new UserError(
    `The input ${input} needs ${absent.join(' and ')}, which this ${layout} data lacks. ` +
      `Use an input that it supports: ${supportedInputs(features).join(', ')}.`,
  );
}
