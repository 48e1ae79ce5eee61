import { NAMED_INPUTS, type PipelineFile } from '@threadwise/contracts';
import { suggest } from '@threadwise/texts';
import type { Problem } from './schema-problems.ts';
import { isTrained, type System } from './systems.ts';

/** What is wrong in the lists of `combine`. */
export function combineProblems(file: PipelineFile, systems: System[]): Problem[] {
  const usable = systems.filter(isTrained).filter(({ vectors }) => !vectors);
  const names = usable.map(({ name }) => name);
  return file.systems.flatMap(({ name, combine = [] }, index): Problem[] => {
    const at = (message: string, ...place: number[]) => ({
      path: ['systems', index, 'combine', ...place],
      message,
    });
    const unknown = combine.flatMap((member, i) => {
      if (names.includes(member)) return [];
      if ((member === 'ngram' || member === 'structure') && file[member] === false)
        return at(`\`${member}: false\` leaves out "${member}". Remove that key, or this member.`, i);
      if (systems.some((system) => system.name === member))
        return at(
          `"${member}" cannot be combined: only a model that is trained here on the messages can.`,
          i,
        );
      return NAMED_INPUTS.includes(member)
        ? at(`"${member}" is not among the \`inputs\`. Add it there, or remove this member.`, i)
        : at(`"${member}" is not a system. ${suggest(member, names)}`, i);
    });
    if (combine.length === 0 || unknown.length > 0) return unknown;

    const members = usable.filter((system) => combine.includes(system.name));
    const differIn = (values: unknown[]) => new Set(values).size > 1;

    if (differIn(members.map(({ protocol }) => protocol)))
      return [at(`the systems of "${name}" are held out on different items. Give them one \`protocol\`.`)];
    if (differIn(members.flatMap(({ points }) => points.map(({ head }) => head))))
      return [at(`the systems of "${name}" predict different things. Give them one \`head\`.`)];
    if (differIn(members.flatMap(({ control }) => control ?? [])))
      return [at(`the systems of "${name}" are ablated in different ways. Give them one \`control\`.`)];
    return [];
  });
}
