import {
  type DataSummary,
  type Device,
  type PipelineFile,
  SPLITS,
  supportedInputs,
} from '@threadwise/contracts';

const SMALL_ENCODER = 'sentence-transformers/all-MiniLM-L6-v2';
const LARGE_ENCODER = 'FacebookAI/roberta-base';
/** A CPU trains for as many epochs as show about this many items to the encoder. */
const ITEMS_ON_CPU = 40_000;
const MAX_EPOCHS = 4;

/** The settings that `init` fits to the data and the machine. */
export type Choices = Pick<PipelineFile, 'data' | 'inputs' | 'encoder' | 'seeds' | 'train'>;

/** There is no `summary` of data that cannot be read as it is. */
export function chooseSettings(
  data: Choices['data'],
  summary: DataSummary | undefined,
  device: Device,
): Choices {
  const onCpu = device === 'cpu';
  const byMachine = { encoder: onCpu ? SMALL_ENCODER : LARGE_ENCODER, seeds: onCpu ? 3 : 5 };
  if (!summary) return { data, ...byMachine, train: { maxEpochs: MAX_EPOCHS } };

  const chains = SPLITS.flatMap((split) => summary.splits[split].chainLengths);
  // Plain tc then reads just what pair does.
  const onlyPairs = chains.length > 0 && chains.every(({ claims }) => claims <= 2);
  const supported = supportedInputs(summary.features).filter((input) => input !== 'tc' || !onlyPairs);
  const affordable = Math.round(ITEMS_ON_CPU / summary.splits.train.items);
  return {
    data,
    // On a CPU: the message alone, with its parent, and with all that the data has.
    inputs: supported.filter((_, i) => !onCpu || i < 2 || i === supported.length - 1),
    ...byMachine,
    train: { maxEpochs: onCpu ? Math.max(1, Math.min(MAX_EPOCHS, affordable)) : MAX_EPOCHS },
  };
}

/** `home` leads from the pipeline file to threadwise's folder. A user's text is written as JSON, which is YAML. */
export function pipelineText({ data, inputs, encoder, seeds, train }: Choices, home: string): string {
  return `# yaml-language-server: $schema=${home}/pipelines/pipeline.schema.json
# Every key is described in ${home}/docs/reference.md.

data:
  # A path starts from the workspace, the folder above this one.
  path: ${JSON.stringify(data.path)}
${data.format ? `  format: ${data.format}\n` : ''}${data.subset ? `  subset: ${JSON.stringify(data.subset)}\n` : ''}${data.synthetic ? '  synthetic: true\n' : ''}
  # For a table's columns that are not recognised by their names:
  # columns: { id: my_id, parent_id: my_parent, author: my_author, time: my_time, text: my_text, label: my_label }

  # For labels that are in a second table, of id and label:
  # labels: data/labels.csv

  # Whole threads go to training, validation or test, by the data's own splits or by a hash. Correcting labels or adding
  # threads then moves no thread, but another seed does.${data.split ? ' This seed gave the best balance of the classes.' : ''}
  ${data.split ? '' : '# '}split: { method: hashed, seed: ${data.split?.seed ?? 0} }

# Each input is a row of the results. single is the message alone, pair adds its parent, and tc is its whole chain,
# with +t for the times and +u for who wrote what. Without this key, every input that the data supports is run.
${inputs ? `inputs: [${inputs.join(', ')}]` : '# inputs: [single, pair, tc+u+t]'}

# A hub name or a folder. ${SMALL_ENCODER} suits a CPU, and ${LARGE_ENCODER} a GPU.
# Both know only English; FacebookAI/xlm-roberta-base knows a hundred languages.
encoder: ${JSON.stringify(encoder)}

# Runs of each input. Three are the fewest that the significance tests accept.
seeds: ${JSON.stringify(seeds)}

# Settings of each run. The epoch that is best on validation is kept.
train:
${Object.entries(train)
  .map(([key, value]) => `  ${key}: ${JSON.stringify(value)}\n`)
  .join('')}`;
}
