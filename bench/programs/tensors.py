"""Runs batches of varying length through elementwise layers, each of which makes a new tensor."""

import importlib
import os
import random

# An import statement would need PyTorch wherever this file is type-checked.
torch = importlib.import_module("torch")


def main() -> None:
    rng = random.Random(int(os.environ.get("SEED", "1")))
    torch.set_num_threads(1)
    bias = torch.arange(512, dtype=torch.float32) - 256
    total = 0.0
    for _ in range(600):
        batch = torch.ones(int(2 ** rng.uniform(2, 12)), 512)
        for _ in range(4):
            batch = torch.relu(batch + bias) * 0.5 + batch
        total += float(batch[-1, -1])
    print(total)


main()
