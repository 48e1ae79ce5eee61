// `threadwise doctor --json` from the sources, so that a GPU's machine needs no tool to build them.
import { doctor } from '../packages/cli/src/doctor.ts';

await doctor({ json: true });
