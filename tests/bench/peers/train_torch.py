"""Usage: MODEL. Prints the samples a second at which default PyTorch trains the layers that Fewmap trains."""

import sys
import time

import torch
from network import Network

BATCH, CROP, STEPS = 8, 128, 30


def main(model: str) -> None:
    network = Network(model)
    fixed = ("conv1.", "bn1.", "layer1.", "clicks", "confidence")
    names = [name for name in network.tensors if not name.startswith(fixed) and "running" not in name]
    optimiser = torch.optim.AdamW([network.tensors[name].requires_grad_() for name in names])
    dates, labels = torch.randn(2, BATCH, 3, CROP, CROP), torch.randint(2, (BATCH, CROP, CROP))
    for step in range(-3, STEPS):
        if step == 0:
            started = time.perf_counter()
        optimiser.zero_grad()
        torch.nn.functional.cross_entropy(network(list(dates)), labels).backward()
        optimiser.step()
    print(STEPS * BATCH / (time.perf_counter() - started))


if __name__ == "__main__":
    main(*sys.argv[1:])
