"""Writes forms/: a tiny masked language model and three tokenizers, in each form in which repositories hold them.

    pip install torch transformers sentencepiece && python test/reference/published_forms.py
"""
import argparse
import io
import json
import shutil
from pathlib import Path

import sentencepiece
import tokenizers
import torch
import transformers
from safetensors.torch import load_file

FOLDER = Path(__file__).parent / "forms"
CORPUS = ["The council has not said so, and it is naïve to think that it will.", "Deliveries can't arrive by bike!",
          "Über 70% of the shops in Zürich disagree with the council.", "@USER where is the source? HTTPURL"]
TEXTS = [*CORPUS, "", "THE  Café's\tbike", "中 🙂 zzz", "a newword here"]
shutil.rmtree(FOLDER, ignore_errors=True)

torch.manual_seed(0)
config = transformers.RobertaConfig(vocab_size=20, hidden_size=4, intermediate_size=6, num_hidden_layers=1,
                                    num_attention_heads=2, max_position_embeddings=10)
model = transformers.RobertaForMaskedLM(config)
model.save_pretrained(FOLDER / "usual")
model.save_pretrained(FOLDER / "shards", max_shard_size=600)
(FOLDER / "shards/config.json").unlink()
# As from TensorFlow, whose matrices are the transposes of PyTorch's.
state = {key: value.t().contiguous().t() if "dense.weight" in key else value for key, value in model.state_dict().items()
         if key in load_file(FOLDER / "usual/model.safetensors")}
for name, value, is_zip in [("zip", state, True), ("pickles", state, False), ("tied", model.state_dict(), True),
                            ("foreign", {**state, "arguments": argparse.Namespace(rate=1)}, True)]:
    (FOLDER / name).mkdir()
    torch.save(value, FOLDER / name / "pytorch_model.bin", _use_new_zipfile_serialization=is_zip)


def save(name, model_type, trained, **settings):
    """The older files, and beside them the tokenizer.json that transformers makes of them."""
    folder = FOLDER / name
    folder.mkdir()
    trained.save_model(str(folder))
    (folder / "config.json").write_text(json.dumps({**config.to_diff_dict(), "model_type": model_type, "vocab_size": 400,
                                                    "max_position_embeddings": 514}))
    (folder / "tokenizer_config.json").write_text(json.dumps(settings))
    (folder / "added_tokens.json").write_text(json.dumps({"newword": trained.get_vocab_size()}))
    made = json.loads(transformers.AutoTokenizer.from_pretrained(folder).backend_tokenizer.to_str())
    (folder / "expected.json").write_text(json.dumps(made, separators=(",", ":")))


words = tokenizers.BertWordPieceTokenizer(lowercase=False)
words.train_from_iterator(CORPUS, vocab_size=120, show_progress=False)
save("word-pieces", "bert", words, do_lower_case=False)
pairs = tokenizers.ByteLevelBPETokenizer()
pairs.train_from_iterator(CORPUS, vocab_size=290, special_tokens=["<s>", "<pad>", "</s>", "<unk>", "<mask>"], show_progress=False)
save("byte-pairs", "roberta", pairs)

pieces = io.BytesIO()
sentencepiece.SentencePieceTrainer.train(
    sentence_iterator=iter(CORPUS), model_writer=pieces, vocab_size=60, normalization_rule_name="identity", minloglevel=2,
    pad_id=0, bos_id=1, eos_id=2, unk_id=3, pad_piece="[PAD]", bos_piece="[CLS]", eos_piece="[SEP]", unk_piece="[UNK]")
(FOLDER / "sentence-pieces").mkdir()
(FOLDER / "sentence-pieces/spm.model").write_bytes(pieces.getvalue())
ids = sentencepiece.SentencePieceProcessor(model_proto=pieces.getvalue()).encode(TEXTS)
(FOLDER / "texts.json").write_text(json.dumps(dict(texts=TEXTS, sentencePieceIds=ids)) + "\n")
