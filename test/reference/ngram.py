"""Writes ngram.json: scikit-learn's probabilities for the character n-gram model, on synthetic texts.

pip install scikit-learn && python test/reference/ngram.py
"""

import json
import random
from pathlib import Path

import sklearn
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

CS = [10, 0.1, 100, 1]
CUES = [["Right", "agreed", "👍"], ["WRONG", "never", "Größe"], ["why?", "source?", "为什么"], ["lol", "ΟΔΟΣ", "İyi"]]
FILLER = "the a tram bridge tax river school vote is was not very sooooo @USER HTTPURL".split()
GAPS = [" ", " ", " ", "  ", "\n", " \t"]
rng = random.Random(0)


def text(target, classes):
    words = rng.choices(FILLER, k=rng.randint(1, 8))
    words.append(rng.choice(CUES[target if rng.random() < 0.7 else rng.randrange(classes)]))
    rng.shuffle(words)
    return "".join(word + rng.choice(GAPS) for word in words).strip()


def case(counts):
    targets = [target for target, count in enumerate(counts) for _ in range(count)]
    texts = [text(target, len(counts)) for target in targets]
    texts[0] = ""
    queries = [text(i % len(counts), len(counts)) for i in range(10)] + ["", "ЖЖЖ", "a"]
    vectoriser = TfidfVectorizer(analyzer="char_wb", ngram_range=(1, 4), sublinear_tf=True)
    features = vectoriser.fit_transform(texts)
    models = [LogisticRegression(C=c, class_weight="balanced", tol=1e-10, max_iter=10_000) for c in CS]
    return {
        "classCount": len(counts),
        "texts": texts,
        "targets": targets,
        "queries": queries,
        "features": features.shape[1],
        "probabilities": [
            model.fit(features, targets).predict_proba(vectoriser.transform(queries)).round(6).tolist()
            for model in models
        ],
    }


values = {"scikitLearn": sklearn.__version__, "cs": CS, "cases": [case([70, 20]), case([70, 25, 12, 3])]}
Path(__file__).with_name("ngram.json").write_text(json.dumps(values, separators=(",", ":")) + "\n")
