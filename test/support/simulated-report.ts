import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { evaluationSchema, reportSettingsSchema, RESULTS, SILENT } from '@threadwise/contracts';
import { evaluate } from '@threadwise/evaluate';
import { report } from '@threadwise/report';
import { readJson } from '@threadwise/tables';
import { type Simulation, writeInputs } from './simulated-inputs.ts';

export type { SimulatedSystem, Simulation } from './simulated-inputs.ts';

/** Runs the real evaluate and report tasks on made-up predictions. The report is in `folder`/report. */
export async function simulateReport(folder: string, simulation: Simulation) {
  const { systems, bestOf, subsets, provenance = { versions: [], digests: [], runs: [] } } = simulation;
  const [evaluated, out] = [join(folder, 'evaluate'), join(folder, 'report')];
  await Promise.all([mkdir(evaluated), mkdir(out)]);
  const blanks = { model: 'encoder', encoder: 'tiny', control: null, curve: null, trainShare: 1 } as const;
  const described = systems.map((system) => ({ ...blanks, maxTokens: 512, search: null, ...system }));
  await evaluate(
    {
      ...evaluationSchema.parse({ bestOf, bootstrapRounds: 200 }),
      systems: described,
      includeText: true,
      subsets,
    },
    subsets
      ? { subsets: await Promise.all(subsets.map((_, i) => writeInputs(folder, simulation, i + 1))) }
      : await writeInputs(folder, simulation, 1),
    evaluated,
    SILENT,
  );
  const inputs = { results: join(evaluated, 'results.json'), examples: join(evaluated, 'examples.json') };
  await report(
    { report: reportSettingsSchema.parse(simulation.report ?? {}), provenance },
    inputs,
    out,
    SILENT,
  );
  return { out, inputs, results: await readJson(inputs.results, RESULTS) };
}
