import { join } from 'node:path';
import { bySplit, type Split, SPLITS, UserError } from '@threadwise/contracts';
import { mask } from '@threadwise/texts';
import * as z from 'zod';
import type { GivenItem, Post, Reader } from '../corpus.ts';
import { checkShape, kindOf } from '../files.ts';
import { count, type Repairs } from '../repairs.ts';
import { knownAuthor, MAX_TEXT_LENGTH } from '../values.ts';
import { readJsonColumns } from './json-columns.ts';
import { contentId, nameItems } from './made-ids.ts';

const LAYOUT =
  'one object of parallel lists: dialogue, target_label (0 or 1), and optionally author_id and time (milliseconds)';

const exactNumber = z.number().refine((id) => Math.abs(id) < 2 ** 53, 'Write an id above 2^53 as a string');
const fileSchema = z.object({
  dialogue: z.array(z.array(z.string().max(MAX_TEXT_LENGTH)).min(1)),
  target_label: z.array(z.literal([0, 1, '0', '1'])),
  author_id: z.array(z.array(z.union([z.string(), exactNumber]).nullable())).optional(),
  time: z.array(z.array(z.number().nullable())).optional(),
});
type SdkFile = z.infer<typeof fileSchema>;

/** Most claims have few replies, and comparing with each costs less than making a key. */
const FEW_REPLIES = 12;

type Claim = Pick<Post, 'author' | 'time' | 'text'>;

/** A claim shared by all the chains that agree up to it. */
interface Node extends Claim {
  id: string | null;
  /** The first few replies are a list, linked through `sibling`. */
  reply: Node | null;
  sibling: Node | null;
  /** The others, by local id, time and text. */
  more: Map<string, Node> | null;
}

const filesIn = (folder: string) => bySplit((split) => join(folder, `${split}_sdk.json`));

async function absentFiles(folder: string): Promise<string[]> {
  const paths = Object.values(filesIn(folder));
  const kinds = await Promise.all(paths.map(kindOf));
  return paths.filter((_, index) => kinds[index] !== 'file');
}

/** The Stance Detection in Kialo data of Penzo et al. 2024: a row for each chain, and no ids. */
export const sdk: Reader<Record<Split, string>> = {
  settings: [],
  recognises: async ({ path }) => (await absentFiles(path)).length < SPLITS.length,

  async locate({ path }) {
    const absent = await absentFiles(path);
    if (absent.length === 0) return filesIn(path);
    throw new UserError(
      `The SDK data is missing. Put train_sdk.json, validation_sdk.json and test_sdk.json in the folder ${path}. Not found:\n` +
        absent.map((file) => `  ${file}\n`).join('') +
        'The data may not be passed on. Its authors (Penzo et al. 2024) give it out on request: see https://github.com/dhfbk/PuCC.',
    );
  },

  async read(inputs, _, repairs) {
    const top: Node = {
      id: null,
      author: null,
      time: null,
      text: '',
      reply: null,
      sibling: null,
      more: null,
    };
    const posts = new Map<string, Post>();
    const rows: Omit<GivenItem, 'id'>[] = [];
    for (const split of SPLITS) {
      const path = inputs[split];
      const file = checkShape(path, await readJsonColumns(path, LAYOUT), fileSchema, LAYOUT);
      checkParallel(path, file);
      for (const [row, label] of file.target_label.entries()) {
        const message = addChain(top, posts, claimsOf(file, row, repairs));
        rows.push({ message, label: Number(label) === 1 ? 'support' : 'counter', split });
      }
    }
    count(repairs, 'repeated-chain', rows.length - new Set(rows.map(({ message }) => message)).size);
    return { source: join(inputs.train, '..'), posts: [...posts.values()], items: nameItems(rows) };
  },
};

function checkParallel(path: string, { dialogue, target_label, author_id, time }: SdkFile): void {
  for (const [name, column] of Object.entries({ target_label, author_id, time })) {
    if (!column) continue;
    const refuse = (at: string, found: number, needed: number) =>
      new UserError(
        `${path}: ${name}${at} has ${found} entries, but dialogue${at} has ${needed}. It should hold ${LAYOUT}.`,
      );
    if (column.length !== dialogue.length) throw refuse('', column.length, dialogue.length);
    for (const [row, entry] of column.entries()) {
      const needed = dialogue[row]!.length;
      if (Array.isArray(entry) && entry.length !== needed) throw refuse(`[${row}]`, entry.length, needed);
    }
  }
}

/** A row's claims with local ids for authors and offsets for times, since files may give either kind of each. */
function claimsOf({ dialogue, author_id, time }: SdkFile, row: number, repairs: Repairs): Claim[] {
  const localIds = new Map<string | number, number>();
  const origin = time?.[row]!.find((value) => value !== null) ?? 0;
  return dialogue[row]!.map((text, position) => {
    const absolute = time?.[row]![position] ?? null;
    const offset = absolute === null ? null : absolute - origin;
    if (!author_id) return { text, time: offset, author: null };
    const name = knownAuthor(String(author_id[row]![position] ?? ''));
    if (name === null) count(repairs, 'deleted-author');
    const person = name ?? position;
    if (!localIds.has(person)) localIds.set(person, localIds.size);
    return { text, time: offset, author: String(localIds.get(person)) };
  });
}

/** Returns the id of the chain's last claim: a digest of the path to it, in which no name has a part. */
function addChain(top: Node, posts: Map<string, Post>, claims: Claim[]): string {
  return claims.reduce<Node>((node, claim) => replyTo(node, claim, posts), top).id!;
}

/** Finds the reply, or adds it. */
function replyTo(node: Node, { author, time, text }: Claim, posts: Map<string, Post>): Node {
  let listed = 0;
  for (let reply = node.reply; reply; reply = reply.sibling, listed++) {
    if (reply.time === time && reply.author === author && reply.text === text) return reply;
  }
  const place = `${String(author)} ${String(time)} `;
  const known = node.more?.get(place + text);
  if (known) return known;

  const masked = mask(text);
  const id = contentId(`${String(node.id)} ${place}${masked}`);
  posts.set(id, { id, parent: node.id, author, time, text: masked, split: null });
  const reply: Node = { id, author, time, text, reply: null, sibling: node.reply, more: null };
  if (listed < FEW_REPLIES) node.reply = reply;
  else (node.more ??= new Map<string, Node>()).set(place + text, reply);
  return reply;
}
