"""Train one network on one core: `python -m training.train date`."""

import importlib
import time
import warnings
from collections import deque
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import click
import cv2
import numpy as np
import torch
from torch import Tensor, nn

from . import muon
from .quantise import quantise
from .synth import chance
from .tasks import Task

NETWORKS = ("page", "stamp", "date", "word", "ring", "ink", "texture", "lattice", "glyph")
_WINDOW_BYTES = 1_500_000_000
_WARM_UP_STEPS = 30
_DECAYING_SHARE = 0.6
_CHECKPOINTS = 20
_RANGE_BATCHES = 8


def batches(task: Task) -> Iterator[list[Tensor]]:
    """Draw from a sliding window of rendered samples, so that each is seen about `task.reuse` times."""
    first = task.render()
    window = deque([first], maxlen=_WINDOW_BYTES // first[0].nbytes)
    rendered = seen = 0
    while True:
        while rendered < seen / task.reuse + 8 * task.batch:
            window.append(task.render())
            rendered += 1
        recent = min(len(window), max(8 * task.batch, rendered // 3))
        chosen = [task.present(*window[-1 - age]) for age in chance.sample(range(recent), task.batch)]
        images, *targets = (torch.from_numpy(task.collate(column)) for column in zip(*chosen, strict=True))
        yield [images.permute(0, 3, 1, 2).float(), *targets]
        seen += task.batch


def export(task: Task, network: nn.Module, example: Tensor, path: Path) -> None:
    axes: dict[str, Any] = {"pixels": {0: "batch", 2: "height", 3: "width"}}
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network.eval(), (example,), path, input_names=["pixels"], output_names=[*task.outputs], dynamic_axes=axes,
            opset_version=17, dynamo=False,
        )  # fmt: skip


def train(task: Task, network: nn.Module, samples: int, peak_rate: float, output: Path, *, bfloat16: bool) -> None:
    learning = [weight for weight in network.parameters() if weight.requires_grad]
    kernels = muon.hidden_kernels(network)
    rest = [weight for weight in learning if not any(weight is kernel for kernel in kernels)]
    matrices, others = muon.Muon(kernels), torch.optim.AdamW(rest, betas=(0.9, 0.99), weight_decay=0, fused=True)
    steps = samples // task.batch
    history = []
    for step, (images, *targets) in zip(range(1, steps + 1), batches(task), strict=False):
        rate = peak_rate * min(step / _WARM_UP_STEPS, 1, (1 - step / steps) / _DECAYING_SHARE + 0.01)
        with torch.autocast("cpu", enabled=bfloat16):
            losses = task.losses(network.train()(images), *targets)
        network.zero_grad()
        torch.stack(list(losses.values())).sum().backward()
        nn.utils.clip_grad_norm_(learning, 10, foreach=True)
        others.param_groups[0]["lr"] = rate / 5
        others.step()
        matrices.step(rate)
        history.append([loss.item() for loss in losses.values()])
        if step % max(1, steps // _CHECKPOINTS) == 0 or step == steps:
            torch.save(network.state_dict(), output.with_suffix(".pt"))
            export(task, network, images[:1], output.with_suffix(".onnx"))
            means = " ".join(f"{name} {mean:.4f}" for name, mean in zip(losses, np.mean(history, 0), strict=True))
            click.echo(f"{step * task.batch} samples, {time.process_time():.0f} s: {means}")
            history.clear()
    if task.eight_bits:
        quantise(output.with_suffix(".onnx"), (batch[0].numpy() for batch in islice(batches(task), _RANGE_BATCHES)))


@click.command()
@click.argument("name", type=click.Choice(NETWORKS))
@click.option("--samples", type=int, help="How many to train on.")
@click.option("--rate", type=float, help="Peak learning rate.")
@click.option("--start", type=click.Path(exists=True, path_type=Path), help="Weights (.pt) to start from.")
@click.option("--documents", type=click.Path(exists=True, path_type=Path), help="Labelled real office pages.")
@click.option("--output", type=Path, default="runs", help="Folder for the checkpoint and the ONNX file.")
@click.option("--seed", type=click.IntRange(0), default=0)
@click.option("--bfloat16", is_flag=True, help="Faster on processors with AVX-512 BF16, and far slower on others.")
def main(
    name: str,
    samples: int | None,
    rate: float | None,
    start: Path | None,
    documents: Path | None,
    output: Path,
    seed: int,
    bfloat16: bool,
) -> None:
    """Train the network NAME and export it."""
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    cv2.setNumThreads(1)
    torch.manual_seed(seed)
    chance.seed(f"training {name} {seed}")
    task: Task = getattr(importlib.import_module(f".tasks.{name}", __package__), f"{name.title()}Task")(documents)
    output.mkdir(parents=True, exist_ok=True)
    network = task.network().to(memory_format=torch.channels_last)
    if start:
        network.load_state_dict(torch.load(start), strict=False)
    train(task, network, samples or task.samples, rate or task.rate, output / name, bfloat16=bfloat16)


if __name__ == "__main__":
    main()
