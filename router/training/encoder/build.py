"""Build the encoder's files from `corpus/`."""

import json
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from rich.progress import track
from tokenizers import Tokenizer

from router.classifier import fine_tuned
from router.training.encoder.examples import HEADS, read_examples
from router.training.encoder.network import BASE, Network, export, fine_tune
from router.training.encoder.vocabulary import cut_vocabulary


def build_encoder(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(0)
    examples = read_examples()
    texts = [text for example in examples for text in (example.text, example.context)]
    cut, pieces = cut_vocabulary(Path(hf_hub_download(BASE, fine_tuned.TOKENIZER)), texts)
    vocabulary = json.dumps(cut, ensure_ascii=False, separators=(",", ":"))
    tokenizer, network = Tokenizer.from_str(vocabulary), Network(pieces, HEADS)
    tokens = [fine_tuned.tokens(tokenizer, example.text, example.context) for example in examples]
    fine_tune(network, examples, tokens, track)
    export(network, folder / fine_tuned.MODEL)
    (folder / fine_tuned.TOKENIZER).write_text(vocabulary, encoding="utf-8")
    (folder / fine_tuned.HEADS).write_text(json.dumps(HEADS) + "\n")
