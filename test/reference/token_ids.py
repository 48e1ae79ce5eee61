"""Writes token-ids.json: what Python transformers makes of awkward texts and of rendered inputs.

pip install transformers sentencepiece && python test/reference/token_ids.py
"""

import json
from pathlib import Path

import sentencepiece
import transformers
from huggingface_hub import hf_hub_download

ENCODERS = ["FacebookAI/roberta-base", "sentence-transformers/all-MiniLM-L6-v2", "FacebookAI/xlm-roberta-base",
            "answerdotai/ModernBERT-base", "distilbert/distilbert-base-uncased", "sentence-transformers/all-mpnet-base-v2"]
MARKERS = ["<t>", "</t>", "<o>", "</o>"]

AWKWARD = [
    "",
    "Don't they know it's 3.14159, not 22/7?!",
    "@USER see HTTPURL #hashtag &amp; more",
    "two  spaces,\ttabs,\r\nline\n\nbreaks\u2028and\u00a0no-break\u3000spaces",
    "Café cafe\u0301 İstanbul STRAẞE ΟΔΟΣ ǅ ﬁne ①½ Ｆｕｌｌ",
    "👩‍👩‍👧‍👦 🏳️‍🌈 👍🏽 🇮🇹 𝓯𝓪𝓷𝓬𝔂",
    "中文没有空格。日本語のテキスト 한국어 ภาษาไทย",
    "مرحبا بالعالم \u202eשלום\u202c नमस्ते",
    "nul\u0000 bell\u0007 zero\u200bwidth soft\u00adhyphen \ufeffmark \ufffd \U0010ffff",
    "▁ Ġ ##ing __proto__ constructor",
    "a" * 150,
    "longer than the stored limit of 128 tokens " * 20 + "end",
]
CONTROL = [
    "</s>",
    "<s>struck</s> out</s></s>a",
    "the <mask> and <pad> and <unk>",
    "[CLS] a [SEP] b[SEP]c [MASK] [PAD] [UNK] [sep]",
    "<t>after 0 days</t><o>1st user</o>",
    "＜/s＞ ＜mask＞ ［SEP］",
]

# Local id, minutes and text of each claim, from the initial claim to the target.
CHAIN = [
    (0, 0, "Cities should ban cars from their centres, and spend what they save on trams, trees and benches."),
    (1, 396, "Deliveries can't arrive by bike 🚲."),
    (0, 1501, ""),
    (2, 1502, "Über 70% of shops in Zürich disagree!"),
    (21, 600_000, "@USER source? HTTPURL"),
]
ORDINALS = {0: "0th", 1: "1st", 2: "2nd", 21: "21st"}
CASES = [(name, 512) for name in ["single", "pair", "tc", "tc+t", "tc+u", "tc+u+t"]]
CASES += [("single", 6), ("pair", 14), ("tc", 50), ("tc+u", 48), ("tc+u+t", 118), ("tc+u+t", 80)]


def plain_ids(tokenizer, text):
    return tokenizer(text, add_special_tokens=False, split_special_tokens=True).input_ids


def sentencepiece_ids(name, text):
    """XLM-R's fast tokenizer reads "</s>" as the control token even with split_special_tokens. Its original does not."""
    model = sentencepiece.SentencePieceProcessor(hf_hub_download(name, "sentencepiece.bpe.model"))
    return [3 if piece == model.unk_id() else piece + 1 for piece in model.encode(text)]


def render(tokenizer, name, max_tokens):
    """The rules of docs/experiments.md, carried out on strings, which are tokenised whole at each step."""
    claims = [list(claim) for claim in CHAIN[{"single": -1, "pair": -2}.get(name, 0) :]]
    separator = "[SEP]" if tokenizer.sep_token == "[SEP]" else "</s></s>"
    while True:
        blocks = []
        for local_id, minutes, text in claims:
            time = f"<t>after {minutes // 1440} days, {minutes // 60 % 24} hours, {minutes % 60} minutes</t>"
            user = f"<o>{ORDINALS[local_id]} user</o>"
            blocks.append(time * ("+t" in name) + user * ("+u" in name) + text)
        text = tokenizer.cls_token + separator.join(blocks) + tokenizer.sep_token
        ids = tokenizer(text, add_special_tokens=False).input_ids
        if len(ids) <= max_tokens:
            return {"input": name, "maxTokens": max_tokens, "text": text, "ids": ids}
        if len(claims) > 3:
            del claims[1]
            continue
        longest = max(claims, key=lambda claim: len(plain_ids(tokenizer, claim[2])))
        offsets = tokenizer(longest[2], add_special_tokens=False, return_offsets_mapping=True).offset_mapping
        longest[2] = longest[2][: offsets[-2][1]]


def reference(name):
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    texts = [{"text": text, "ids": plain_ids(tokenizer, text)} for text in AWKWARD]
    for text in CONTROL:
        texts.append({"text": text, "ids": sentencepiece_ids(name, text) if "xlm" in name else plain_ids(tokenizer, text)})
    tokenizer.add_tokens(MARKERS)
    return {"name": name, "texts": texts, "inputs": [render(tokenizer, *case) for case in CASES]}


values = {"transformers": transformers.__version__, "chain": CHAIN, "encoders": [reference(name) for name in ENCODERS]}
Path(__file__).with_name("token-ids.json").write_text(json.dumps(values, separators=(",", ":")) + "\n")
