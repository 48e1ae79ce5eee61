"""Times transformers' fast tokenizer on every rendered string of a run. Loading and reading are not timed."""

import json
import sys
import time
from pathlib import Path

import pyarrow.parquet as pq
from transformers import AutoTokenizer

BATCH_SIZE = 1000  # as in datasets.map

encoder, artifacts, *markers = sys.argv[1:]
tokenizer = AutoTokenizer.from_pretrained(encoder)
tokenizer.add_tokens(markers, special_tokens=True)

seconds = cpu = tokens = 0
for path in sorted(Path(artifacts).rglob("rendered.*.parquet")):
    for batch in pq.ParquetFile(path).iter_batches(BATCH_SIZE):
        texts = batch["text"].to_pylist()
        started, cpu_started = time.perf_counter(), time.process_time()
        ids = tokenizer(texts, add_special_tokens=False, return_attention_mask=False)["input_ids"]
        seconds += time.perf_counter() - started
        cpu += time.process_time() - cpu_started
        # Both sides did the same work.
        assert [len(each) for each in ids] == batch["tokenCount"].to_pylist(), path
        tokens += sum(map(len, ids))

print(json.dumps({"seconds": seconds, "cpu": cpu, "tokens": tokens}))
