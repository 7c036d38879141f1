"""The network, its fine-tuning and its export as 8-bit ONNX."""

import random
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import Tensor, nn
from transformers import AutoModel, get_linear_schedule_with_warmup

from router.classifier.fine_tuned import Tokens
from router.training.encoder.examples import Example

BASE = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

Track = Callable[[Sequence[Any], str], Iterable[Any]]
"""Shows progress through a sequence, under a description."""
Vary = Callable[[list[int], random.Random], list[int]]
"""Gives a text's ids, or as many others that mean the same."""

_EPOCHS = 3
_LAYER_RATE, _HEAD_RATE = 1.5e-4, 3e-3
# Each layer learns at this share of the rate of the one above, since the lower ones keep the languages aligned.
_DECAY = 0.9
# A step takes a few groups of rows. The rows of a group have one length, so nothing is padded.
_GROUP, _GROUPS_A_STEP = 12, 3
_HEAD_WEIGHTS = {"complexity": 0.5, "in_scope": 0.5, "revises": 0.5}
# The best step for 16 levels of a normal distribution, in standard deviations.
_STEP = 0.335


class PackedEmbedding(nn.Module):
    """Frozen word vectors at four bits a number. That costs no accuracy, and leaves room for twice the pieces."""

    def __init__(self, vectors: Tensor) -> None:
        super().__init__()
        mean = vectors.mean(0)
        steps = (vectors - mean).std(1, keepdim=True) * _STEP
        high, low = (((vectors - mean) / steps).floor().clamp(-8, 7) + 8).chunk(2, dim=1)
        for name, value in {"mean": mean, "steps": steps, "pairs": (16 * high + low).byte()}.items():
            self.register_buffer(name, value)

    def forward(self, ids: Tensor) -> Tensor:
        pairs = self.pairs[ids].float()
        high = (pairs / 16).floor()
        return (torch.cat([high, pairs - 16 * high], dim=2) - 7.5) * self.steps[ids] + self.mean


class Network(nn.Module):
    """The base model with a cut vocabulary, mean pooling over the message's tokens, and a linear head a label."""

    def __init__(self, pieces: Sequence[int], heads: Mapping[str, Sequence[str]]) -> None:
        super().__init__()
        base = AutoModel.from_pretrained(BASE, attention_probs_dropout_prob=0.0, hidden_dropout_prob=0.05)
        self.heads, self.embeddings, self.layers = heads, base.embeddings, base.encoder.layer
        self.embeddings.word_embeddings = PackedEmbedding(self.embeddings.word_embeddings.weight.data[pieces])
        self.context = nn.Parameter(torch.zeros(base.config.hidden_size))
        self.output = nn.Linear(base.config.hidden_size, sum(map(len, heads.values())))

    def forward(self, ids: Tensor, own: Tensor) -> Tensor:
        with torch.no_grad():
            hidden = self.embeddings(ids)
        own = own[..., None]
        hidden = hidden + (1 - own) * self.context
        for layer in self.layers:
            hidden = layer(hidden)
        logits: Tensor = self.output((hidden * own).sum(1) / own.sum(1))
        return logits


def fine_tune(
    network: Network, examples: Sequence[Example], tokens: Sequence[Tokens], seed: int, vary: Vary | None, track: Track
) -> None:
    shuffler = random.Random(seed)
    owns = [(torch.arange(len(each.ids)) < each.own).float() for each in tokens]
    refused = torch.tensor([list(_refused(network.heads, example)) for example in examples])
    weights = torch.tensor([example.weight for example in examples])

    def loss(group: list[int]) -> Tensor:
        ids = [vary(tokens[n].ids, shuffler) if vary and examples[n].english else tokens[n].ids for n in group]
        logits = network(torch.tensor(ids), torch.stack([owns[n] for n in group])).float()
        return _loss(network.heads, logits, refused[group]) @ weights[group] / (_GROUP * _GROUPS_A_STEP)

    rates = [
        {"params": layer.parameters(), "lr": _LAYER_RATE * _DECAY ** (len(network.layers) - height)}
        for height, layer in enumerate(network.layers, 1)
    ]
    rates.append({"params": [network.context, *network.output.parameters()], "lr": _HEAD_RATE})
    optimizer = torch.optim.AdamW(rates, fused=True)
    groups = [group for _ in range(_EPOCHS) for group in _groups(tokens, shuffler)]
    steps = [groups[n : n + _GROUPS_A_STEP] for n in range(0, len(groups), _GROUPS_A_STEP)]
    schedule = get_linear_schedule_with_warmup(optimizer, len(steps) // 16, len(steps))
    network.train()
    for step in track(steps, "Training on mixed languages" if vary else "Training"):
        with torch.autocast("cpu", torch.bfloat16):
            total = sum(map(loss, step), torch.zeros(()))
        total.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 2.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
    network.eval()


def averaged(one: Network, other: Network) -> Network:
    """The first network, with the mean of both's weights. They must have started from the same ones."""
    for own, theirs in zip(one.parameters(), other.parameters(), strict=True):
        own.data = (own.data + theirs.data) / 2
    return one


def export(network: Network, file: Path) -> None:
    sample, length = (torch.ones(1, 8, dtype=torch.int64), torch.ones(1, 8)), {1: "length"}
    with tempfile.TemporaryDirectory() as folder:
        full = Path(folder, "full.onnx")
        axes = {"ids": length, "own": length}
        torch.onnx.export(
            network, sample, full, input_names=list(axes), dynamic_axes=axes, opset_version=17, dynamo=False
        )
        # Without the reduced range, sums of products overflow on processors that lack VNNI.
        quantize_dynamic(full, file, ["MatMul"], weight_type=QuantType.QInt8, per_channel=True, reduce_range=True)


def _groups(tokens: Sequence[Tokens], shuffler: random.Random) -> list[list[int]]:
    """One epoch's rows, in shuffled groups of one length."""
    by_length = defaultdict(list)
    for n in shuffler.sample(range(len(tokens)), len(tokens)):
        by_length[len(tokens[n].ids)].append(n)
    groups = [rows[n : n + _GROUP] for rows in by_length.values() for n in range(0, len(rows), _GROUP)]
    return shuffler.sample(groups, len(groups))


def _refused(heads: Mapping[str, Sequence[str]], example: Example) -> Iterator[bool]:
    """For each class, whether it is a wrong answer. A head that the row does not teach has none."""
    return (name not in example.answers.get(head, classes) for head, classes in heads.items() for name in classes)


def _loss(heads: Mapping[str, Sequence[str]], logits: Tensor, refused: Tensor) -> Tensor:
    """Each row's surprise at an acceptable answer, over all the heads."""
    sizes, total = [len(classes) for classes in heads.values()], torch.zeros(len(logits))
    for head, own, wrong in zip(heads, logits.split(sizes, 1), refused.split(sizes, 1), strict=True):
        surprise = own.logsumexp(1) - own.masked_fill(wrong, -torch.inf).logsumexp(1)
        total = total + _HEAD_WEIGHTS.get(head, 1.0) * surprise
    return total
