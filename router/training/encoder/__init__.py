"""Fine-tune the model of the `encoder/` distribution. Needs the `train-encoder` extra."""
