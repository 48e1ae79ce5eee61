"""The paper's model and training step in PyTorch. pytorch-learner.ts sends the setup, and then one call a line."""

import itertools
import json
import math
import sys

import torch
import transformers
from safetensors.torch import load_file
from torch import nn

[setup] = json.loads(sys.stdin.readline())
drawn = load_file(setup["drawn"])
torch.manual_seed(setup["seed"])
transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()

config = transformers.AutoConfig.from_pretrained(setup["folder"])
if setup["encoderDropout"] is not None:
    config.hidden_dropout_prob = config.attention_probs_dropout_prob = setup["encoderDropout"]
encoder = transformers.AutoModel.from_pretrained(setup["folder"], config=config, add_pooling_layer=False)
words = encoder.get_input_embeddings()
words.weight = nn.Parameter(torch.cat([words.weight.detach(), drawn["markers"]]))
head = [[drawn[f"head.{i}.{part}"].clone().requires_grad_() for part in ("weight", "bias")] for i in range(3)]
weights = [*encoder.parameters(), *(weight for layer in head for weight in layer)]
moments = [(torch.zeros_like(weight), torch.zeros_like(weight)) for weight in weights]
class_weights = torch.tensor(setup["classWeights"], dtype=torch.float32)
steps = itertools.count(1)
kept = []


def micro_batches(items):
    """Positions of items of like length, so that little is padded."""
    return torch.tensor([len(item["tokens"]) for item in items]).argsort().split(setup["microBatch"])


def forward(items):
    rows = [torch.tensor(item["tokens"]) for item in items]
    ids = nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=config.pad_token_id)
    mask = nn.utils.rnn.pad_sequence([torch.ones_like(row) for row in rows], batch_first=True)
    x = encoder(ids, mask).last_hidden_state[:, 0]
    for layer in head[:-1]:
        x = nn.functional.dropout(nn.functional.linear(x, *layer).relu(), setup["dropout"], encoder.training)
    return nn.functional.linear(x, *head[-1]).tanh()


def backward(batch):
    targets = torch.tensor([item["target"] for item in batch])
    loss = 0
    for part in micro_batches(batch):
        p = forward([batch[i] for i in part]).softmax(-1)
        total = nn.functional.cross_entropy(p, targets[part], class_weights, reduction="sum")
        share = total / class_weights[targets].sum()
        share.backward()
        loss += share.item()
    return loss


@torch.no_grad()
def update(step):
    """The authors' AdamW is that of transformers 4.24, which adds epsilon before it corrects the bias."""
    nn.utils.clip_grad_norm_(weights, setup["clipNorm"])
    rate = setup["learningRate"]
    for weight, (m, v) in zip(weights, moments):
        m.lerp_(weight.grad, 0.1)
        v.mul_(0.999).addcmul_(weight.grad, weight.grad, value=0.001)
        weight.addcdiv_(m, v.sqrt().add_(1e-6), value=-rate * math.sqrt(1 - 0.999**step) / (1 - 0.9**step))
        weight.mul_(1 - rate * setup["weightDecay"])
        weight.grad = None


def learn(batches):
    encoder.train()
    losses = []
    for batch in batches:
        losses.append(backward(batch))
        update(next(steps))
    return losses


@torch.no_grad()
def logits(items):
    encoder.eval()
    found = torch.empty(len(items), len(class_weights))
    for part in micro_batches(items):
        found[part] = forward([items[i] for i in part])
    return found.tolist()


def keep():
    kept[:] = [weight.detach().clone() for weight in weights]


@torch.no_grad()
def restore():
    for weight, copy in zip(weights, kept, strict=True):
        weight.copy_(copy)


CALLS = {call.__name__: call for call in (learn, logits, keep, restore)}
print(json.dumps("ready"), flush=True)
for line in sys.stdin:
    name, *arguments = json.loads(line)
    print(json.dumps(CALLS[name](*arguments)), flush=True)
