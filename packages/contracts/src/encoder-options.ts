/** What a fine-tuned encoder's head reads. */
export const POOLINGS = ['first', 'mean', 'target'] as const;

export const OUTPUTS = ['logits', 'double-softmax'] as const;

/** The dense layers that get an adapter. */
export const ADAPTED_LAYERS = ['all', 'attention', 'query-value'] as const;

/** The paper's two hidden layers, or none. */
export const HEAD_FORMS = ['mlp', 'linear'] as const;
