path: utterances.jsonl
