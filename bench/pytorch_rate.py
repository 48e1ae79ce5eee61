"""PyTorch's side of the benchmark. It is given a Workload's path (see workload.ts), and prints a Rate."""

import json
import sys
import time

import torch
import transformers
from torch import nn

PADDED_LENGTH = 512
MARKERS = 4

with open(sys.argv[1], encoding="utf-8") as file:
    work = json.load(file)
torch.set_num_threads(work["threads"])
transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()

size, training, padded = work["batchSize"], work["mode"] == "train", work.get("padded", False)
device = work["device"]
# A whole padded batch fits on a GPU, as it did on the authors'.
padded_items = size if device == "cuda" else 8
warm_up = work["examples"][:size]
timed = work["examples"][size : size * (1 + work["batches"])]

encoder = transformers.AutoModel.from_pretrained(work["folder"], add_pooling_layer=False)
encoder.resize_token_embeddings(encoder.config.vocab_size + MARKERS, mean_resizing=False)
if work.get("rank"):
    import peft

    markers = list(range(encoder.config.vocab_size - MARKERS, encoder.config.vocab_size))
    encoder = peft.get_peft_model(encoder, peft.LoraConfig(
        r=work["rank"], target_modules=["query", "key", "value", "dense"],
        trainable_token_indices={"embeddings.word_embeddings": markers}))
head = nn.Sequential(
    *(nn.Linear(encoder.config.hidden_size, 200), nn.ReLU(), nn.Dropout(0.1)),
    *(nn.Linear(200, 300), nn.ReLU(), nn.Dropout(0.1)),
    nn.Linear(300, len(work["classes"])),
)
model = nn.ModuleList([encoder, head]).to(device).train(training)
trained = [weight for weight in model.parameters() if weight.requires_grad]
optimiser = torch.optim.AdamW(trained, lr=1e-5, fused=not padded)


def micro_batches(items):
    if not padded:
        items = sorted(items, key=lambda item: -len(item["tokens"]))
    while items:
        length = PADDED_LENGTH if padded else len(items[0]["tokens"])
        count = padded_items if padded else max(1, work["tokenBudget"] // length)
        yield items[:count], length
        items = items[count:]


def tensor(values):
    """From pinned memory, a copy does not wait for the GPU's earlier work."""
    return torch.tensor(values, pin_memory=device == "cuda").to(device, non_blocking=True)


def logits(items, length):
    rows = [item["tokens"] for item in items]
    ids = tensor([row + [encoder.config.pad_token_id] * (length - len(row)) for row in rows])
    mask = tensor([[1] * len(row) + [0] * (length - len(row)) for row in rows])
    with torch.autocast(device, torch.bfloat16, enabled=work["precision"] == "bf16"):
        return head(encoder(ids, mask).last_hidden_state[:, 0]).float()


def train(examples):
    """Yields the items of each micro-batch once it is done."""
    for start in range(0, len(examples), size):
        for items, length in micro_batches(examples[start : start + size]):
            targets = tensor([work["classes"].index(item["label"]) for item in items])
            (nn.functional.cross_entropy(logits(items, length), targets, reduction="sum") / size).backward()
            yield items
        nn.utils.clip_grad_norm_(trained, 1)
        optimiser.step()
        optimiser.zero_grad()


@torch.inference_mode()
def predict(examples):
    for items, length in micro_batches(examples):
        logits(items, length)
        yield items


def run(examples):
    """The items done, and the seconds they took. Stopping early leaves out an update, to PyTorch's credit."""
    done, start = [], time.perf_counter()
    for items in (train if training else predict)(examples):
        done += items
        if time.perf_counter() - start > work.get("mostSeconds", float("inf")):
            break
    if device == "cuda":
        torch.cuda.synchronize()
    return done, time.perf_counter() - start


def count_tokens(items):
    return sum(len(item["tokens"]) for item in items)


run(warm_up[:padded_items] if "mostSeconds" in work else warm_up)
done, seconds = run(timed)
# Padded, every item costs the same, so those that were done stand for all.
tokens = count_tokens(timed) * len(done) / len(timed) if padded else count_tokens(done)
print(json.dumps({"tokensPerSecond": tokens / seconds}))
