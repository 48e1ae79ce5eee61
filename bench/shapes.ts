/** For an encoder with random weights, which needs no download. */
export const ROBERTA_BASE = {
  model_type: 'roberta',
  vocab_size: 50_265,
  hidden_size: 768,
  intermediate_size: 3072,
  num_hidden_layers: 12,
  num_attention_heads: 12,
  max_position_embeddings: 514,
  type_vocab_size: 1,
  layer_norm_eps: 1e-5,
};
