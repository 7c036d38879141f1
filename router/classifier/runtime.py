"""Open an ONNX model and its tokenizer."""

from typing import Any

import onnxruntime
import tokenizers


def open_session(file: str, threads: int) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    return onnxruntime.InferenceSession(file, options, providers=["CPUExecutionProvider"])


def open_tokenizer(file: str, **truncation: Any) -> Any:
    """A tokenizer that does not pad. Version 1 of the library changed how that and truncation are set."""
    library: Any = tokenizers
    tokenizer = library.Tokenizer.from_file(file)
    if hasattr(tokenizer, "compile"):
        tokenizer.truncation, tokenizer.padding = library.Truncation(**truncation) if truncation else None, None
        return tokenizer.compile()
    if truncation:
        tokenizer.enable_truncation(**truncation)
    tokenizer.no_padding()
    return tokenizer
