"""The classifiers that the benchmarks set beside this router, each as its own documentation sets it up."""

import hashlib
import os
import sqlite3
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from semantic_router import IndexedRouter, Route
from semantic_router.encoders import DenseEncoder, HuggingFaceEncoder
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_union

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "router-benchmarks", "minilm.sqlite")

Examples = Mapping[str, Sequence[str]]
"""Each label's texts."""
Predict = Callable[[str], tuple[str, float]]
"""A text's label and confidence, worked out anew on every call."""

_BATCH = 32


@cache
def minilm() -> HuggingFaceEncoder:
    """semantic-router's own local encoder, on PyTorch."""
    return HuggingFaceEncoder(name=MODEL, device="cpu")


def embed(texts: Sequence[str]) -> np.ndarray:
    """Unit vectors through a cache on disk. For training texts: nothing that is timed comes here."""
    CACHE.parent.mkdir(parents=True, exist_ok=True)
    keys = {text: hashlib.sha256(f"{MODEL}\n{text}".encode()).digest() for text in texts}
    with closing(sqlite3.connect(CACHE, timeout=60)) as db:
        db.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)")

        def stored(text: str) -> Any:
            return db.execute("SELECT vector FROM vectors WHERE key = ?", (keys[text],)).fetchone()

        # Texts of like length waste the least on padding.
        missing = sorted((text for text in keys if not stored(text)), key=len)
        for start in range(0, len(missing), _BATCH):
            batch = missing[start : start + _BATCH]
            vectors = np.array(minilm()(batch), np.float32)
            with db:
                rows = [(keys[text], vector.tobytes()) for text, vector in zip(batch, vectors, strict=True)]
                db.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", rows)
        return np.array([np.frombuffer(stored(text)[0], np.float32) for text in texts])


class StoredEncoder(DenseEncoder):
    """Lets semantic-router build its index from the cache."""

    name: str = MODEL

    def __call__(self, docs: list[Any]) -> list[list[float]]:
        return embed(docs).tolist()


def indexed_router(examples: Examples, **options: Any) -> IndexedRouter:
    """A route for each label, reading the cache. `options` are `IndexedRouter`'s, such as `top_k`."""
    routes = [Route(name=label, utterances=list(texts)) for label, texts in examples.items()]
    return IndexedRouter(encoder=StoredEncoder(), routes=routes, **options)


def semantic_router(examples: Examples, **options: Any) -> Predict:
    """semantic-router with no threshold, so that it always answers."""
    router = indexed_router(examples, **options)
    router.encoder = minilm()

    def predict(text: str) -> tuple[str, float]:
        choice = router(text)
        return choice.name, choice.confidence

    return predict


def tfidf() -> Any:
    """Words and word pairs, with punctuation marks as words, beside character n-grams."""
    return make_union(
        TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True, token_pattern=r"\w+|[^\w\s]"),
        TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True, min_df=2),
    )


def logistic(features: Any, labels: Sequence[str], c: float) -> LogisticRegression:
    return LogisticRegression(C=c, max_iter=1000).fit(features, labels)


def tfidf_logistic(examples: Examples, c: float = 10.0) -> Predict:
    texts, labels = flattened(examples)
    vectorizer = tfidf()
    model = logistic(vectorizer.fit_transform(texts), labels, c)
    return lambda text: likeliest(model, vectorizer.transform([text]))


def minilm_logistic(examples: Examples, c: float = 10.0) -> Predict:
    texts, labels = flattened(examples)
    model = logistic(embed(texts), labels, c)
    return lambda text: likeliest(model, np.array(minilm()([text]), np.float32))


def likeliest(model: LogisticRegression, features: Any) -> tuple[str, float]:
    odds = model.predict_proba(features)[0]
    return str(model.classes_[odds.argmax()]), float(odds.max())


def flattened(examples: Examples) -> tuple[list[str], list[str]]:
    pairs = [(text, label) for label, texts in examples.items() for text in texts]
    return [text for text, _ in pairs], [label for _, label in pairs]
