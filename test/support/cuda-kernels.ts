/** Holds the nodes of an ONNX file against test/reference/cuda-kernels.txt. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  type GraphProto,
  type ModelProto,
  type NodeProto,
  TensorProto_DataType as DataType,
  type ValueInfoProto,
} from 'onnx-buf';

const ANY = 'bfloat16 bool double float float16 int16 int32 int64 int8 uint16 uint32 uint64 uint8';

interface Kernel {
  opsets: number[];
  /** The constraint on each input and output. */
  inputs: string[];
  outputs: string[];
  allowed: Map<string, string[]>;
}

export interface PlacedNode {
  op: string;
  /** As in "Gather(float, int64)". */
  call: string;
  /** Why it has no kernel. */
  fault: string | undefined;
}

export const KERNELS = new Map(
  readFileSync(join(import.meta.dirname, '../reference/cuda-kernels.txt'), 'utf8')
    .split(/\r?\n/)
    .filter((line) => /^\w/.test(line))
    .map((line): [string, Kernel] => {
      const [op, opsets, inputs, outputs, ...constraints] = line.split(' | ');
      const allowed = constraints.map((constraint) => {
        const [name, , ...types] = constraint.replace('any', ANY).split(' ');
        return [name!, types] as const;
      });
      return [
        op!,
        {
          opsets: opsets!.split('-').map(Number),
          inputs: inputs!.split(' '),
          outputs: outputs!.split(' '),
          allowed: new Map(allowed),
        },
      ];
    }),
);

/** Every node, those in loop bodies too. Types are inferred from the file alone, as the runtime must. */
export function placeNodes(model: ModelProto): PlacedNode[] {
  const opsets = new Map(model.opsetImport.map(({ domain, version }) => [domain, Number(version)]));
  const types = new Map<string, string>();
  const placed: PlacedNode[] = [];

  function walk(graph: GraphProto): void {
    for (const input of graph.input) types.set(input.name, declaredType(input));
    for (const { name, dataType } of graph.initializer) types.set(name, typeName(dataType));
    for (const node of graph.node) {
      for (const { g } of node.attribute) if (g) walk(g);
      const op = node.domain ? `${node.domain}:${node.opType}` : node.opType;
      const kernel = KERNELS.get(op);
      const inputs = node.input.map((name) => types.get(name) ?? 'unknown');
      const outputs = kernel ? node.output.map((_, i) => outputType(node, kernel, inputs, i)) : [];
      outputs.forEach((type, i) => types.set(node.output[i]!, type));
      const fault = kernel ? misfit(kernel, opsets.get(node.domain)!, inputs, outputs) : 'not in the table';
      placed.push({ op, call: `${op}(${inputs.join(', ')})`, fault });
    }
  }
  walk(model.graph!);
  return placed;
}

function outputType({ opType, attribute }: NodeProto, kernel: Kernel, inputs: string[], i: number): string {
  if (opType === 'Cast') return typeName(Number(attribute[0]!.i));
  if (opType === 'ConstantOfShape') return typeName(attribute[0]!.t!.dataType);
  if (opType === 'Loop') return inputs[2 + i]!;
  const constraint = kernel.outputs[i] ?? kernel.outputs.at(-1)!;
  // A constraint that no input shares allows one type only.
  return inputs[kernel.inputs.indexOf(constraint)] ?? kernel.allowed.get(constraint)![0]!;
}

function misfit(kernel: Kernel, opset: number, inputs: string[], outputs: string[]): string | undefined {
  if (opset < kernel.opsets[0]! || opset > kernel.opsets[1]!) return `no kernel for opset ${opset}`;
  const bind = (types: string[], constraints: string[]) =>
    types.map((type, i) => ({ type, constraint: constraints[i] ?? constraints.at(-1)! }));
  const wrong = [...bind(inputs, kernel.inputs), ...bind(outputs, kernel.outputs)].find(
    ({ type, constraint }) => !kernel.allowed.get(constraint)!.includes(type),
  );
  return wrong && `no kernel for ${wrong.constraint} = ${wrong.type}`;
}

function declaredType({ type }: ValueInfoProto): string {
  return type?.value.case === 'tensorType' ? typeName(type.value.value.elemType) : 'unknown';
}

function typeName(dataType: number): string {
  return DataType[dataType]!.toLowerCase();
}
