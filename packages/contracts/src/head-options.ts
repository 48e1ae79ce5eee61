/** What a fine-tuned encoder's head reads, and what it gives. */
export const POOLINGS = ['first', 'mean', 'target'] as const;

export const OUTPUTS = ['logits', 'double-softmax'] as const;
