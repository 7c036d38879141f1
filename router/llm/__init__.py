"""The LLM tier. It knows no label.

`client.py` is the way in, and shows how the wrappers stack around the one request that `model.py` sends.
"""
