"""Build the encoder's files from `corpus/`."""

import json
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from rich.progress import track
from tokenizers import Tokenizer

from router.classifier import fine_tuned
from router.training.encoder.code_switching import CodeSwitching
from router.training.encoder.examples import HEADS, read_examples
from router.training.encoder.network import BASE, Network, averaged, export, fine_tune
from router.training.encoder.vocabulary import cut_vocabulary


def build_encoder(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    examples = read_examples()
    texts = [text for example in examples for text in (example.text, example.context)]
    cut, pieces = cut_vocabulary(Path(hf_hub_download(BASE, fine_tuned.TOKENIZER)), texts)
    vocabulary = json.dumps(cut, ensure_ascii=False, separators=(",", ":"))
    tokenizer = Tokenizer.from_str(vocabulary)
    tokens = [fine_tuned.tokens(tokenizer, example.text, example.context) for example in examples]

    def trained(seed: int, *, mixed: bool) -> Network:
        torch.manual_seed(0)
        network, vary = Network(pieces, HEADS), None
        if mixed:
            vectors = network.embeddings.word_embeddings(torch.arange(len(pieces))[None])[0]
            vary = CodeSwitching([piece for piece, _ in cut["model"]["vocab"]], vectors)
        fine_tune(network, examples, tokens, seed, vary, track)
        return network

    # The mean of two runs has a lower loss than either on most sets, and costs nothing when routing.
    export(averaged(trained(65, mixed=False), trained(66, mixed=True)), folder / fine_tuned.MODEL)
    (folder / fine_tuned.TOKENIZER).write_text(vocabulary, encoding="utf-8")
    (folder / fine_tuned.HEADS).write_text(json.dumps(HEADS) + "\n")
