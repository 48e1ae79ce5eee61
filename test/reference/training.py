"""Reference values for fine-tuning, from PyTorch and transformers.

    pip install torch transformers safetensors
    python test/reference/training.py

For a tiny random model of each family under the paper's head: the logits and gradients of one batch, and the weights
after ten steps. For real models: logits under the same head, whose weights come from a formula. Names on the command
line choose among them.
"""
import json
import math
import sys
from pathlib import Path

import torch
from safetensors.torch import save_file
from transformers import AutoConfig, AutoModel, AutoTokenizer

FOLDER = Path(__file__).parent / "training"
CLASSES, STEPS, RATE, DECAY, CLIP = 3, 10, 1e-3, 0.1, 1.0
SEPARATOR = 44
SIZES = dict(vocab_size=60, hidden_size=24, intermediate_size=40, num_hidden_layers=3, num_attention_heads=3,
             max_position_embeddings=20, hidden_dropout_prob=0.0, attention_probs_dropout_prob=0.0)


class Classifier(torch.nn.Module):
    def __init__(self, encoder, output, pooling="first"):
        super().__init__()
        self.encoder, self.output, self.pooling = encoder, output, pooling
        sizes = [encoder.config.hidden_size, 200, 300, CLASSES]
        self.head = torch.nn.ModuleList(torch.nn.Linear(a, b) for a, b in zip(sizes, sizes[1:]))
        with torch.no_grad():  # test/support/formula-head.ts has the same formula
            for layer in self.head:
                for weight in layer.parameters():
                    index = torch.arange(weight.numel(), dtype=torch.int64)
                    values = (index * index * 31 + index * 7919 + 13) % 10007 / 10007 - 0.5
                    weight.copy_((values.double() * 4 / math.sqrt(weight.shape[-1])).reshape(weight.shape))

    def forward(self, sequences):
        ids = torch.nn.utils.rnn.pad_sequence([torch.tensor(s) for s in sequences], batch_first=True,
                                              padding_value=self.encoder.config.pad_token_id)
        mask = torch.tensor([[int(i < len(s)) for i in range(ids.shape[1])] for s in sequences])
        states = self.encoder(input_ids=ids, attention_mask=mask).last_hidden_state
        x = torch.stack([self.pool(rows[: len(s)], s) for rows, s in zip(states, sequences)])
        z = self.head[2](self.head[1](self.head[0](x).relu()).relu())
        return z.tanh() if self.output == "double-softmax" else z

    def pool(self, rows, sequence):
        if self.pooling == "first":
            return rows[0]
        separators = [i for i, token in enumerate(sequence[:-1]) if token == SEPARATOR]
        return rows[max(separators, default=-1) + 1 :].mean(0)

    def loss(self, batch, class_weights):
        z = self([item["tokens"] for item in batch])
        z = z.softmax(-1) if self.output == "double-softmax" else z
        targets = torch.tensor([item["target"] for item in batch])
        return torch.nn.functional.cross_entropy(z, targets, weight=torch.tensor(class_weights))

    def weights(self):
        return {**dict(self.encoder.named_parameters()), **dict(self.head.named_parameters(prefix="head"))}


def kept(weights):
    """Without the head's large layers, to keep the files small."""
    return {key: value for key, value in weights.items() if not key.startswith(("head.0", "head.1"))}


def without_pooler(encoder):
    if hasattr(encoder, "pooler"):
        encoder.pooler = None
    return encoder


def is_wanted(name):
    return len(sys.argv) == 1 or name in sys.argv


def random_batch():
    """Uneven lengths. Ids repeat, and leave out both padding ids and the top of the table."""
    lengths = [18, 1] + torch.randint(2, 18, (4,)).tolist()
    return [{"tokens": torch.randint(2, 45, (n,)).tolist(), "target": int(torch.randint(CLASSES, ()))} for n in lengths]


def as_chain(item):
    """Ends the tokens with a separator, and puts one in place of every sixth id."""
    tokens = [SEPARATOR if token % 6 == 0 else token for token in item["tokens"][:-1]]
    return {**item, "tokens": tokens + [SEPARATOR]}


def ten_steps(model, weights, batches, class_weights, head_rate=1):
    moments = {key: (torch.zeros_like(weight), torch.zeros_like(weight)) for key, weight in weights.items()}
    losses, norms = [], []
    for step, batch in enumerate(batches, 1):
        model.zero_grad()
        loss = model.loss(batch, class_weights)
        loss.backward()
        losses.append(loss.item())
        norms.append(torch.nn.utils.clip_grad_norm_(weights.values(), CLIP).item())
        with torch.no_grad():  # AdamW as in packages/autograd/src/adamw.ts
            for key, weight in weights.items():
                m, v = moments[key]
                m.copy_(0.9 * m + 0.1 * weight.grad)
                v.copy_(0.999 * v + 0.001 * weight.grad**2)
                rate = RATE * (head_rate if key.startswith("head.") else 1)
                weight -= rate * math.sqrt(1 - 0.999**step) / (1 - 0.9**step) * m / (v.sqrt() + 1e-6)
                weight -= rate * DECAY * weight
    return losses, norms


def tiny(name, config, output="logits", class_weights=(0.5, 2.0, 1.0), pooling="first"):
    torch.manual_seed(0)
    encoder = without_pooler(AutoModel.from_config(AutoConfig.for_model(**config)))
    with torch.no_grad():  # far from the start, where biases are 0, gains are 1 and attention is flat
        for weight in encoder.parameters():
            weight.add_(0.2 * torch.randn_like(weight))
    folder = FOLDER / name
    encoder.save_pretrained(folder)
    model = Classifier(encoder, output, pooling)
    weights = model.weights()
    batches = [random_batch() for _ in range(STEPS)]
    if pooling == "target":
        batches = [[as_chain(item) for item in batch] for batch in batches]

    logits = model([item["tokens"] for item in batches[0]]).tolist()
    model.loss(batches[0], class_weights).backward()
    keep = dict if name == "bert" else kept
    save_file(keep({key: weight.grad for key, weight in weights.items()}), folder / "gradients.safetensors")

    losses, norms = ten_steps(model, weights, batches, class_weights)
    save_file(keep({key: weight.detach() for key, weight in weights.items()}), folder / "trained.safetensors")
    (folder / "run.json").write_text(json.dumps(dict(
        output=output, pooling=pooling, classWeights=class_weights, learningRate=RATE, weightDecay=DECAY, clipNorm=CLIP,
        batches=batches, logits=logits, losses=losses, gradientNorms=norms)) + "\n")


@torch.no_grad()
def real(name):
    repeats = 35 if "ModernBERT" in name else 9  # past 512 tokens
    texts = ["Is that true?", "No. " + "The council has not said so, and 42% of it is naïve 🙂. " * repeats, ""]
    sequences = AutoTokenizer.from_pretrained(name)(texts)["input_ids"]
    model = Classifier(AutoModel.from_pretrained(name), "logits").eval()
    path = FOLDER / (name.split("/")[1] + ".json")
    path.write_text(json.dumps(dict(sequences=sequences, logits=model(sequences).tolist())) + "\n")


SMALL = dict(SIZES, hidden_size=12, intermediate_size=16, num_hidden_layers=2)
DEBERTA = dict(SMALL, model_type="deberta-v2", relative_attention=True, share_att_key=True, position_biased_input=False,
               norm_rel_ebd="layer_norm", pos_att_type="p2c|c2p", position_buckets=8, max_relative_positions=14)
# Sequences of 18 tokens cross ModernBERT's window, and DeBERTa's exact, logarithmic and last buckets.
TINY = {
    "roberta": dict(config=dict(SIZES, model_type="roberta", type_vocab_size=1, layer_norm_eps=1e-5),
                    output="double-softmax", class_weights=(1.0, 1.0, 1.0)),
    "bert": dict(config=dict(SIZES, model_type="bert")),
    "bert-target": dict(config=dict(SIZES, model_type="bert"), pooling="target"),
    "camembert": dict(config=dict(SMALL, model_type="camembert")),
    "electra": dict(config=dict(SMALL, model_type="electra", embedding_size=8)),
    "distilbert": dict(config=dict(model_type="distilbert", vocab_size=60, dim=12, hidden_dim=16, n_layers=2, n_heads=3,
                                   max_position_embeddings=20, dropout=0.0, attention_dropout=0.0)),
    "mpnet": dict(config=dict(SMALL, model_type="mpnet"), pooling="target"),
    "modernbert": dict(config=dict(SMALL, model_type="modernbert", num_hidden_layers=3, local_attention=8,
                                   global_attn_every_n_layers=2, global_rope_theta=900.0, local_rope_theta=50.0,
                                   pad_token_id=0, bos_token_id=1, eos_token_id=1, cls_token_id=1, sep_token_id=1),
                       pooling="target"),
    "deberta-v3": dict(config=DEBERTA, pooling="target"),
    "deberta-v2": dict(config=dict(DEBERTA, conv_kernel_size=3, conv_act="gelu")),
}
REAL = ["FacebookAI/roberta-base", "FacebookAI/xlm-roberta-base", "sentence-transformers/all-MiniLM-L6-v2",
        "answerdotai/ModernBERT-base", "distilbert/distilbert-base-uncased", "sentence-transformers/all-mpnet-base-v2"]

if __name__ == "__main__":
    for name in filter(is_wanted, TINY):
        tiny(name, **TINY[name])
    for name in filter(is_wanted, REAL):
        real(name)
