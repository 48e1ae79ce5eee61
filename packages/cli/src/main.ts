import { threadwise } from './commands.ts';
import { asProgram } from './program.ts';
import { builtPrograms } from './programs.ts';

await asProgram(() => threadwise.version(builtPrograms().version).parseAsync());
