"""PyTorch's side of same-batches.ts: the paper's model and training, without dropout. It prints an Outcome."""

import json
import math
import sys
from pathlib import Path

import torch
import transformers
from safetensors.torch import load_file
from torch import nn

scratch = Path(sys.argv[1])
work = json.loads((scratch / "work.json").read_text(encoding="utf-8"))
drawn = load_file(scratch / "drawn.safetensors")
transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()

encoder = transformers.AutoModel.from_pretrained(work["folder"], add_pooling_layer=False).eval()
words = encoder.get_input_embeddings()
words.weight = nn.Parameter(torch.cat([words.weight.detach(), drawn["markers"]]))
head = [[drawn[f"head.{i}.{part}"].requires_grad_() for part in ("weight", "bias")] for i in range(3)]
weights = [*encoder.parameters(), *(weight for layer in head for weight in layer)]
moments = [(torch.zeros_like(weight), torch.zeros_like(weight)) for weight in weights]
class_weights = torch.tensor(work["classWeights"], dtype=torch.float32)


def micro_batches(items):
    """Positions of items of like length, so that little is padded."""
    return torch.tensor([len(item["tokens"]) for item in items]).argsort().split(work["microBatch"])


def logits(items):
    rows = [torch.tensor(item["tokens"]) for item in items]
    ids = nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=encoder.config.pad_token_id)
    mask = nn.utils.rnn.pad_sequence([torch.ones_like(row) for row in rows], batch_first=True)
    x = encoder(ids, mask).last_hidden_state[:, 0]
    for layer in head[:-1]:
        x = nn.functional.linear(x, *layer).relu()
    return nn.functional.linear(x, *head[-1]).tanh()


def backward(batch):
    targets = torch.tensor([item["target"] for item in batch])
    loss = 0
    for part in micro_batches(batch):
        p = logits([batch[i] for i in part]).softmax(-1)
        total = nn.functional.cross_entropy(p, targets[part], class_weights, reduction="sum")
        share = total / class_weights[targets].sum()
        share.backward()
        loss += share.item()
    return loss


@torch.no_grad()
def update(step):
    """The authors' AdamW is that of transformers 4.24, which adds epsilon before it corrects the bias."""
    nn.utils.clip_grad_norm_(weights, work["clipNorm"])
    rate = work["learningRate"]
    for weight, (m, v) in zip(weights, moments):
        m.lerp_(weight.grad, 0.1)
        v.mul_(0.999).addcmul_(weight.grad, weight.grad, value=0.001)
        weight.addcdiv_(m, v.sqrt().add_(1e-6), value=-rate * math.sqrt(1 - 0.999**step) / (1 - 0.9**step))
        weight.mul_(1 - rate * work["weightDecay"])
        weight.grad = None


losses = []
for step, batch in enumerate(work["batches"], 1):
    losses.append(backward(batch))
    update(step)

found = torch.empty(len(work["validation"]), len(class_weights))
with torch.no_grad():
    for part in micro_batches(work["validation"]):
        found[part] = logits([work["validation"][i] for i in part])
print(json.dumps({"losses": losses, "logits": found.tolist()}))
