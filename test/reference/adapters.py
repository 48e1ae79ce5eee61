"""Reference values for adapters, from PEFT.

    pip install torch transformers peft safetensors
    python test/reference/adapters.py

For the tiny models of training.py, with adapters that are far from their start and with markers among the tokens: the
logits and gradients of one batch, and the weights after ten steps with the head at three times the rate.
"""
import json

import torch
from peft import LoraConfig, get_peft_model
from safetensors.torch import save_file
from training import FOLDER, Classifier, is_wanted, kept, ten_steps, without_pooler
from transformers import AutoModel

MARKERS, RANK, HEAD_RATE = 4, 2, 3
TARGETS = {"all": "all-linear", "query-value": ["query", "value"]}


def adapted(name, layers):
    torch.manual_seed(0)
    run = json.loads((FOLDER / name / "run.json").read_text())
    encoder = without_pooler(AutoModel.from_pretrained(FOLDER / name))
    words = encoder.config.vocab_size
    encoder.resize_token_embeddings(words + MARKERS, mean_resizing=False)
    [matrix] = [key for key, module in encoder.named_modules() if module is encoder.get_input_embeddings()]
    rows = {matrix: list(range(words, words + MARKERS))}
    config = LoraConfig(r=RANK, lora_alpha=RANK, target_modules=TARGETS[layers], exclude_modules=["embeddings_project"],
                        trainable_token_indices=rows)
    peft = get_peft_model(encoder, config)
    model = Classifier(peft, run["output"], run["pooling"])
    weights = {key: weight for key, weight in model.weights().items() if weight.requires_grad}
    with torch.no_grad():
        for key, weight in weights.items():
            if not key.startswith("head."):
                weight.add_(0.2 * torch.randn_like(weight))
    folder = FOLDER / name / "adapters"
    peft.save_pretrained(folder, save_embedding_layers=False)
    for unused in ("README.md", "adapter_config.json"):
        (folder / unused).unlink()
    weights = {key.replace(".default", ""): weight for key, weight in weights.items()}

    batches = run["batches"]
    for item in sum(batches, []):
        item["tokens"] = [words + token - 2 if token < 2 + MARKERS else token for token in item["tokens"]]
    logits = model([item["tokens"] for item in batches[0]]).tolist()
    model.loss(batches[0], run["classWeights"]).backward()
    save_file(kept({key: weight.grad for key, weight in weights.items()}), folder / "gradients.safetensors")
    losses, _ = ten_steps(model, weights, batches, run["classWeights"], HEAD_RATE)
    save_file(kept({key: weight.detach() for key, weight in weights.items()}), folder / "trained.safetensors")
    changes = dict(rank=RANK, layers=layers, headRate=HEAD_RATE, batches=batches, logits=logits, losses=losses)
    (folder / "run.json").write_text(json.dumps({**run, **changes, "gradientNorms": None}) + "\n")


for name in filter(is_wanted, ["roberta", "bert", "bert-target", "electra", "distilbert", "mpnet", "modernbert", "deberta-v3"]):
    adapted(name, "query-value" if name == "roberta" else "all")
