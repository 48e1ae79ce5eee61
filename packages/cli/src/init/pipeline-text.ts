import { stringify } from 'yaml';
import {
  type DataSummary,
  type Device,
  hasStructure,
  type Input,
  type PipelineFile,
  RECIPES,
  SPLITS,
  supportedInputs,
} from '@threadwise/contracts';

const ENCODERS = {
  english: { small: 'sentence-transformers/all-MiniLM-L6-v2', large: 'FacebookAI/roberta-base' },
  multilingual: {
    small: 'sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2',
    large: 'FacebookAI/xlm-roberta-base',
  },
};
/** A CPU trains for as many epochs as show about this many items to the encoder. */
const ITEMS_ON_CPU = 40_000;
const USUAL_EPOCHS = 4;
/** Small data gets more epochs, up to `MOST_EPOCHS`, so that a run has this many steps. */
const LEAST_STEPS = 450;
const MOST_EPOCHS = 10;

/** The settings that `init` fits to the data and the machine. */
export type Choices = Pick<
  PipelineFile,
  'data' | 'inputs' | 'systems' | 'encoder' | 'seeds' | 'train' | 'machine'
>;

/** There is no `summary` of data that cannot be read as it is. With `bf16`, that has trained rightly on the device. */
export function chooseSettings(
  data: Choices['data'],
  summary: DataSummary | undefined,
  device: Device,
  { bf16 = false, multilingual = false } = {},
): Choices {
  const onCpu = device === 'cpu';
  const byMachine = {
    encoder: ENCODERS[multilingual ? 'multilingual' : 'english'][onCpu ? 'small' : 'large'],
    seeds: onCpu ? 3 : 5,
    machine: onCpu ? { runThreads: 1 } : {},
  };
  const method: Choices['train'] = onCpu
    ? { adapter: { rank: 8, layers: 'all' }, precision: 'int8' }
    : bf16
      ? { precision: 'bf16' }
      : {};
  if (!summary) return { data, systems: [], ...byMachine, train: { ...method, maxEpochs: USUAL_EPOCHS } };

  const { features } = summary;
  const chains = SPLITS.flatMap((split) => summary.splits[split].chainLengths);
  // Without prefixes, any input then reads just what pair does.
  const onlyPairs = chains.length > 0 && chains.every(({ claims }) => claims <= 2);
  const papers = supportedInputs(features).filter((input) => input !== 'tc' || !onlyPairs);
  const nearest = papers.includes('tc+u') ? ['near'] : papers.includes('tc') ? ['last3'] : [];
  const plain = papers.slice(0, 2);
  return {
    data,
    inputs: [...(onCpu ? plain : papers), ...nearest],
    systems: combinations(plain.at(-1)!, nearest, hasStructure(features)),
    ...byMachine,
    train: { ...method, maxEpochs: epochsFor(summary.splits.train.items, onCpu) },
  };
}

/** The best that the text alone gives, and the like of it with all the context, which the verdict compares. */
function combinations(plain: Input, [near]: Input[], withStructure: boolean): Choices['systems'] {
  const text = { name: 'text', combine: [plain, 'ngram'] };
  if (!near && !withStructure) return [text];
  return [
    text,
    { name: 'combined', combine: [near ?? plain, ...(withStructure ? ['structure'] : []), 'ngram'] },
  ];
}

function epochsFor(items: number, onCpu: boolean): number {
  // The labels may be yet to come.
  if (items === 0) return USUAL_EPOCHS;
  const wanted = Math.ceil((LEAST_STEPS * RECIPES.tuned.batchSize) / items);
  const affordable = onCpu ? Math.max(1, Math.round(ITEMS_ON_CPU / items)) : Infinity;
  return Math.min(Math.max(USUAL_EPOCHS, wanted), MOST_EPOCHS, affordable);
}

/** `home` leads from the pipeline file to threadwise's folder. A user's text is written as JSON, which is YAML. */
export function pipelineText(
  { data, inputs, systems, encoder, seeds, train, machine }: Choices,
  home: string,
): string {
  return `# yaml-language-server: $schema=${home}/pipelines/pipeline.schema.json
# Every key is described in ${home}/docs/reference.md.

data:
  # A path starts from the workspace, the folder above this one.
  path: ${JSON.stringify(data.path)}
${otherSettings(data)}
  # For a table's columns that are not recognised by their names${data.columns ? ', add to `columns` above' : ''}:
  # columns: { id: my_id, parent_id: my_parent, author: my_author, time: my_time, text: my_text, label: my_label }

  # For labels that are in a second table, of id and label:
  # labels: data/labels.csv

  # Whole threads go to training, validation or test, by the data's own splits or by a hash. Correcting labels or adding
  # threads then moves no thread, but another seed does.${data.split?.seed !== undefined ? ' This seed gave the best balance of the classes.' : ''}
  ${data.split ? '' : '# '}split: ${flow(data.split ?? { method: 'hashed', seed: 0 })}

# Each input is a row of the results. single is the message alone, pair adds its parent, and near adds the claim
# before that and who wrote each. tc is the whole chain, with +t for the times and +u for the authors.
${inputs ? `inputs: [${inputs.join(', ')}]` : "# Without this key, all of the paper's six inputs that the data supports are run.\n# inputs: [single, pair, near]"}

# Rows that are made of others, and take no more training. ngram reads the message's characters, and structure who
# answers whom and when. If you remove an input, remove it here too.
${systems.length > 0 ? `systems:${systems.map(({ name, combine }) => `\n  - { name: ${name}, combine: [${combine!.join(', ')}] }`).join('')}` : '# With `inputs` set:\n# systems: [{ name: text, combine: [pair, ngram] }]'}

# A hub name or a folder. For English, ${ENCODERS.english.small} suits a CPU, and ${ENCODERS.english.large} a GPU.
# For other languages: ${ENCODERS.multilingual.small}, and ${ENCODERS.multilingual.large}.
encoder: ${JSON.stringify(encoder)}

# Runs of each input. Three are the fewest that give a verdict.
seeds: ${JSON.stringify(seeds)}

# Settings of each run. The epoch that is best on validation is kept.${train.precision === 'int8' ? '\n# Adapters in int8 are the fast way on a CPU. With CUDA, try bf16.' : ''}
train:
${Object.entries(train)
  .map(([key, value]) => `  ${key}: ${stringify(value, { collectionStyle: 'flow' })}`)
  .join('')}${machine.runThreads ? threadsText(machine.runThreads) : ''}`;
}

function threadsText(threads: number): string {
  return `
# Small runs side by side, one to a core, finish sooner than one run at a time on all cores.
machine: { runThreads: ${threads} }
`;
}

function otherSettings(data: Choices['data']): string {
  const others = Object.entries<unknown>(data).filter(
    ([key, value]) => !['path', 'split'].includes(key) && value !== undefined,
  );
  return others.map(([key, value]) => `  ${key}: ${flow(value)}\n`).join('');
}

/** On one line. */
function flow(value: unknown): string {
  return stringify(value, {
    collectionStyle: 'flow',
    lineWidth: 0,
    blockQuote: false,
    doubleQuotedAsJSON: true,
  }).trim();
}
