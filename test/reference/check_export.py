"""Checks an exported encoder model, and the Parquet files of a workspace, with the Python libraries.

pip install onnxruntime pandas peft pyarrow torch transformers
python test/reference/check_export.py <model folder> <rendered.jsonl> <predictions.parquet> <folder with Parquet files>

The two files come from the same data:

npx threadwise export demo models/demo --system tc+u
npx threadwise render demo --encoder models/demo --split test --json > rendered.jsonl
npx threadwise predict models/demo demo --out predictions.parquet
"""

import json
import os
import sys
from pathlib import Path

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy as np
import onnxruntime
import pandas as pd
import torch
from peft import PeftModel
from safetensors.torch import load_file
from transformers import AutoModel, AutoTokenizer

folder, rendered, predictions, workspace = map(Path, sys.argv[1:])
description = json.loads((folder / "threadwise.json").read_text())
model = json.loads((folder / "model.json").read_text())
adapter = model.get("adapter", {})
items = [json.loads(line) for line in rendered.read_text().split("\n") if line]
expected = pd.read_parquet(predictions).set_index("id").loc[[item["id"] for item in items]]
labels = expected["label"].tolist()
expected = expected[[f"p_{name}" for name in description["columns"]]].to_numpy()

tokenizer = AutoTokenizer.from_pretrained(folder)
texts = [item["text"] for item in items]
ids = tokenizer(texts, add_special_tokens=False)["input_ids"]
same = sum(found == item["tokens"] for found, item in zip(ids, items))
print(f"tokenizer: the same ids for {same} of {len(items)} rendered texts")
assert same == len(items)
batches = [
    tokenizer(texts[start : start + 16], add_special_tokens=False, padding=True, return_tensors="np")
    for start in range(0, len(texts), 16)
]


def compare(name, probabilities_of, int8_limit):
    error = np.abs(np.concatenate([probabilities_of(batch) for batch in batches]) - expected).max()
    print(f"{name}: probabilities within {error:.1e} of predict's")
    assert error < (int8_limit if adapter.get("precision") == "int8" else 1e-4)


session = onnxruntime.InferenceSession(folder / "model.onnx")
compare("onnxruntime", lambda batch: session.run(["probabilities"], dict(batch))[0], 0.01)
if model["space"]["kind"] == "classes":
    chosen = (expected / np.exp(description["calibration"]["biases"])).argmax(1)
    assert [description["columns"][column] for column in chosen] == labels

encoder, loading = AutoModel.from_pretrained(folder / "encoder" if adapter else folder, output_loading_info=True)
assert all("pooler" in key for key in loading["missing_keys"]) and not loading["mismatched_keys"], loading
if adapter:
    encoder.resize_token_embeddings(encoder.config.vocab_size + 4)
    encoder = PeftModel.from_pretrained(encoder, folder / "adapter").eval()
weights = load_file(folder / "model.safetensors")


@torch.no_grad()
def through_transformers(batch):
    inputs = {name: torch.from_numpy(values) for name, values in batch.items()}
    states, mask = encoder(**inputs).last_hidden_state, inputs["attention_mask"][..., None]
    if model["pooling"] == "target":
        separators = (inputs["input_ids"] == items[0]["tokens"][-1])[..., None]
        mask = separators.flip(1).cumsum(1).flip(1) == 1
    x = states[:, 0] if model["pooling"] == "first" else (states * mask).sum(1) / mask.sum(1)
    for i in range(1 if model.get("headForm") == "linear" else 3):
        x = torch.nn.functional.linear(x.relu() if i else x, weights[f"head.{i}.weight"], weights[f"head.{i}.bias"])
    x = x.tanh() if model["output"] == "double-softmax" else x
    x = x / description["calibration"]["temperature"] + torch.tensor(description["calibration"]["biases"])
    space = model["space"]
    if space["kind"] == "labels":
        return x.sigmoid().numpy()
    sizes = [len(names) for names in space["classes"]] if space["kind"] == "targets" else x.shape[1]
    return torch.cat([part.softmax(1) for part in x.split(sizes, 1)], 1).numpy()


compare("transformers", through_transformers, 0.03)

tables = sorted(workspace.rglob("*.parquet"))
assert tables
rows = sum(len(pd.read_parquet(table)) for table in tables)
print(f"pandas: {rows} rows in {len(tables)} files: {', '.join(sorted({table.name for table in tables}))}")
