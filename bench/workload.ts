import type { Device, Precision, TrainSettings } from '@threadwise/contracts';

/** What both sides of the benchmark are given, as a JSON file, and what each prints. */
export interface Workload {
  mode: 'train' | 'predict';
  /** The encoder's folder. */
  folder: string;
  device: Device;
  threads: number;
  classes: string[];
  /** The whole training split in a fixed random order, since its vocabulary bears on threadwise's speed. */
  examples: { tokens: number[]; label: string }[];
  batchSize: number;
  /** The first batch warms up, and this many after it are timed. */
  batches: number;
  /** Padded tokens in a micro-batch. */
  tokenBudget: number;
  /** threadwise alone: PyTorch computes the last layer whole, whatever is read of it. */
  pooling: TrainSettings['pooling'];
  precision: Precision;
  /** Trains adapters of this rank on every dense layer, with the head and the marker rows. */
  rank?: number;
  /** PyTorch alone: pad every chain to 512 tokens, and stop timing early. */
  padded?: boolean;
  mostSeconds?: number;
}

export interface Rate {
  tokensPerSecond: number;
}
