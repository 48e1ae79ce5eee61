"""Writes linear.json: sacreBLEU's NIST tokens, and scikit-learn's and fastText's probabilities, on synthetic texts.

apt install fasttext && pip install scikit-learn sacrebleu && python test/reference/linear.py
"""

import json
import random
import re
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
import sklearn
from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

GRID = [{"penalty": penalty, "c": c} for c in [1, 0.001, 0.1, 0.01, 10] for penalty in ["l2", "l1"]]
CUES = {"doubt": ["Maybe?", "or perhaps?"], "need": ["must-have", "#need"], "wish": ["hope!", "为什么"]}
FILLER = "the and but or is it TRAM, tram tax. (tax) 3.5 2-1 &amp; e.g. 👍 Größe".split()
rng = random.Random(0)


def item():
    labels = [label for label, share in zip(CUES, [0.5, 0.4, 0.25]) if rng.random() < share]
    words = rng.choices(FILLER, k=rng.randint(2, 14))
    words += [rng.choice(cues) for label, cues in CUES.items() if rng.random() < (0.85 if label in labels else 0.1)]
    rng.shuffle(words)
    return " ".join(words), labels


def tokens(text):
    return Tokenizer13a()(text.lower()).split()


def linguistic(text):
    every = tokens(text)
    words = [token for token in every if not re.fullmatch(r"[^A-Za-z0-9_]", token)]
    uses = list(Counter(words).values())
    commas, ends = every.count(","), sum(map(every.count, ".!?"))
    conjunctions = sum(map(every.count, ["and", "but", "or", "nor", "yet", "&"]))
    length = np.mean([len(word) for word in words] or [0])
    characters = len(" ".join(every))
    return [length, conjunctions, len(every), commas, ends, uses.count(1), len(uses), characters, commas + ends, uses.count(2)]


def logistic(texts, sets, queries):
    counter = CountVectorizer(preprocessor=lambda text: " ".join(tokens(text)), ngram_range=(1, 2), stop_words="english")
    counts = counter.fit_transform(texts).toarray().sum(axis=0)
    features = lambda rows: np.hstack([list(map(linguistic, rows)), counter.transform(rows).toarray()])
    scaler = StandardScaler().fit(features(texts))
    x, x_queries = scaler.transform(features(texts)), scaler.transform(features(queries))

    def probabilities(y, penalty, c):
        if penalty == "l2":
            solver = {"solver": "newton-cg"}
        elif len(set(y)) == 2:  # liblinear penalises the intercept too, unless its feature is large.
            solver = {"solver": "liblinear", "l1_ratio": 1, "intercept_scaling": 1000}
        else:
            solver = {"solver": "saga", "l1_ratio": 1}
        model = LogisticRegression(C=c, class_weight="balanced", tol=1e-7, max_iter=8000, random_state=0, **solver)
        model.fit(x, y)
        # SAGA watches only the weights, so it stops at once if they stay 0. The best balanced intercepts are then 0.
        if not model.coef_.any():
            model.intercept_[:] = 0
        return model.predict_proba(x_queries).round(6)

    return {
        "terms": counter.get_feature_names_out()[np.argsort(-counts, kind="stable")].tolist(),
        "relevance": [relevance(sets, lambda y: probabilities(y, **point)) for point in GRID],
        # Only SAGA has a multinomial L1, and at the last point it is still far from the optimum after 20,000 epochs.
        "powerset": [probabilities(list(map(name, sets)), **point).tolist() for point in GRID[:-1]],
    }


def relevance(sets, probabilities):
    return np.hstack([np.array(probabilities([label in labels for labels in sets]))[:, 1:] for label in CUES]).tolist()


def fasttext(texts, classes, queries, word_ngrams):
    """Each query's probability of each class, in sorted order: the mean over five seeds and orders of the texts."""
    # On one thread, fastText 0.9.2 gives a random start to only the first tenth of its vectors. Asking for subwords
    # that no word has keeps the buckets, so that the words at least are in that tenth.
    options = f"-dim 100 -epoch 100 -wordNgrams {word_ngrams} -bucket 10000 -minn 2 -maxn 1 -thread 1 -verbose 0"
    lines = [f"__label__{label} {' '.join(tokens(text))}\n" for text, label in zip(texts, classes)]
    runs = []
    with tempfile.TemporaryDirectory() as folder:
        run = lambda command: subprocess.check_output(["fasttext", *command.split()], cwd=folder, text=True)
        Path(folder, "queries").write_text("".join(" ".join(tokens(text)) + "\n" for text in queries))
        for seed in range(5):
            Path(folder, "train").write_text("".join(rng.sample(lines, len(lines))))
            run(f"supervised -input train -output m -seed {seed + 1} {options}")
            rows = [line.split() for line in run("predict-prob m.bin queries -1").splitlines()]
            runs.append([[float(p) for _, p in sorted(zip(row[::2], row[1::2]))] for row in rows])
    return np.mean(runs, axis=0).round(4).tolist()


def name(labels):
    return json.dumps(labels, separators=(",", ":"))


texts, sets = zip(*[item() for _ in range(200)])
queries = [item()[0] for _ in range(12)] + ["", "ЖЖЖ unseen words"]
values = {
    "scikitLearn": sklearn.__version__,
    "texts": texts,
    "labels": list(map(name, sets)),
    "queries": queries,
    "tokens": [" ".join(tokens(text)) for text in queries],
    "grid": GRID,
    "logistic": logistic(texts, sets, queries),
    "fastText": [
        {
            "wordNgrams": n,
            "relevance": relevance(sets, lambda y: fasttext(texts, y, queries, n)),
            "powerset": fasttext(texts, list(map(name, sets)), queries, n),
        }
        for n in [1, 2]
    ],
}
Path(__file__).with_name("linear.json").write_text(json.dumps(values, separators=(",", ":")) + "\n")
