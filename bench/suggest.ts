/**
 * `tsx bench/suggest.ts <table>`: hides the training labels but for 500, and uncovers 250 at a time, by `suggest`'s rule or
 * at random. The n-gram model chooses, and is scored on validation.
 */
import { SILENT, SINGLE_LABEL } from '@threadwise/contracts';
import { readData } from '@threadwise/ingest';
import {
  calibrate,
  chooseToLabel,
  decide,
  fitCalibration,
  labelSpace,
  marginOf,
  scoreOf,
} from '@threadwise/labels';
import { inTurn, meanRow, tally } from '@threadwise/lists';
import { kindNamed, openRuntime } from '@threadwise/models';
import { createRandom } from '@threadwise/random';
import { locateData } from '@threadwise/readers';
import { codePoints } from '@threadwise/tables';

const [START, BATCH, ROUNDS, SEEDS] = [500, 250, 4, 5];
const { splits } = await readData(await locateData({ path: process.argv[2]! }));
const [pool, validation] = [splits.train, splits.validation].map(({ messages, items }) => {
  const byId = new Map(messages.map((message) => [message.id, message]));
  return items.map(({ message, label }) => {
    const { thread, text } = byId.get(message)!;
    return { thread, label, row: codePoints(text) };
  });
}) as [Example[], Example[]];
type Example = { thread: string; label: string; row: Int32Array };
const kind = kindNamed('ngram');
const runtime = openRuntime(SILENT);

async function curve(seed: number, atRandom: boolean): Promise<number[]> {
  let hidden = createRandom('suggest', seed).shuffle(pool);
  const known = hidden.splice(0, START);
  const scores: number[] = [];
  while (scores.length <= ROUNDS) {
    const train = { rows: known.map(({ row }) => row), labels: known.map(({ label }) => label) };
    const space = labelSpace(SINGLE_LABEL, 'powerset', train.labels);
    for await (const { model } of kind.fit({ space, train, seed }, [{ c: 3 }], runtime)) {
      const predict = (examples: Example[]) =>
        kind.predict(
          model,
          examples.map(({ row }) => row),
          runtime,
        );
      const truths = validation.map(({ label }) => label);
      const heldOut = await predict(validation);
      if (scores.push(scoreOf(space, truths, heldOut)) > ROUNDS) break;
      let places = [...Array(BATCH).keys()];
      if (!atRandom) {
        // With no held-out items, calibration only undoes the class weights, and validation has no say in the choice.
        const labels = Array.from(tally(train.labels), ([label, items]) => ({ label, items }));
        const calibration = fitCalibration(space, [], { kind: 'ngram', settings: { c: 3 }, labels });
        const candidates = (await predict(hidden)).map((own, i) => ({
          thread: hidden[i]!.thread,
          label: decide(space, own),
          margin: marginOf(space, calibrate(space, calibration, own)),
        }));
        places = chooseToLabel(candidates, BATCH);
      }
      known.push(...places.map((place) => hidden[place]!));
      hidden = hidden.filter((_, place) => !places.includes(place));
    }
  }
  return scores;
}

for (const atRandom of [true, false]) {
  const curves = await inTurn([...Array(SEEDS).keys()], (seed) => curve(seed, atRandom));
  const shown = (scores: number[]) => scores.map((score) => score.toFixed(1)).join(', ');
  console.log(
    `${atRandom ? 'random' : 'suggest'}: ${shown(meanRow(curves))}; at the end, by seed: ${shown(curves.map((one) => one.at(-1)!))}`,
  );
}
