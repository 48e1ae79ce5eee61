/**
 * What the host must wait for in a loop's body under CUDA, by the runtime's rule for placing nodes (GetCpuPreferredNodes):
 * `Shape` answers on the host, and a node stays there if it reads nothing but such values and small constants.
 */
import type { GraphProto } from 'onnx-buf';

/** The inputs that a kernel reads on the host. */
const HOST_INPUTS: Record<string, number[] | undefined> = {
  ConstantOfShape: [0],
  Loop: [0, 1],
  Pad: [1],
  Range: [0, 1, 2],
  Reshape: [1],
  Slice: [1, 2, 3, 4],
  Split: [1],
};

export function hostWaits({ node: nodes, initializer, output }: GraphProto): number {
  const constants = new Set(initializer.map(({ name }) => name));
  const onHost = new Set<string>();
  // The loop reads its condition after each iteration.
  const awaited = new Set([output[0]!.name]);
  for (const { opType, input, output: results } of nodes) {
    const sizes = input.filter((_, i) => HOST_INPUTS[opType]?.includes(i));
    const staysOnHost =
      input.some((name) => onHost.has(name)) &&
      input.every((name) => onHost.has(name) || constants.has(name)) &&
      !sizes.some((name) => onHost.has(name));
    if (opType === 'Shape' || staysOnHost) for (const name of results) onHost.add(name);
    else for (const name of sizes) if (!onHost.has(name) && !constants.has(name)) awaited.add(name);
  }
  return awaited.size;
}

/** The body of the graph's one loop. */
export function bodyOf({ node }: GraphProto): GraphProto {
  return node.find(({ opType }) => opType === 'Loop')!.attribute[0]!.g!;
}
