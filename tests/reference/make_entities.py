#!/usr/bin/env python3
"""Writes entities.safetensors beside this file: the ops on lists of entities, by PyTorch in float64."""

import pathlib
from collections.abc import Callable

import safetensors.torch
import torch
import torch.nn.functional as F

LENGTHS = [3, 0, 1, 9, 0, 5]
ROOM, COLUMN = 11, 2
ROWS, ENTRIES = len(LENGTHS), sum(LENGTHS)


def embed(entries: torch.Tensor, weight: torch.Tensor, own: torch.Tensor) -> torch.Tensor:
    return F.relu(entries @ weight + own.expand(ROWS, -1).repeat_interleave(torch.tensor(LENGTHS), 0))


def pool(entries: torch.Tensor) -> torch.Tensor:
    def one(run: torch.Tensor) -> torch.Tensor:
        if not len(run):
            return run.new_zeros(2 * run.shape[1] + 1)
        return torch.cat([run.amax(0), run.mean(0), run.new_tensor([len(run) / (len(run) + 8)])])

    return torch.stack([one(run) for run in entries.split(LENGTHS)])


def attend(heads: int) -> Callable[..., torch.Tensor]:
    def one(run: torch.Tensor) -> torch.Tensor:
        parts = run.unflatten(1, (3, heads, -1)).permute(1, 2, 0, 3)
        return F.scaled_dot_product_attention(*parts).transpose(0, 1).flatten(1)

    return lambda entries: torch.cat([one(run) for run in entries.split(LENGTHS) if len(run)])


def score(outputs: torch.Tensor, queries: torch.Tensor, entries: torch.Tensor) -> torch.Tensor:
    padded = torch.stack([F.pad(run, (0, 0, 0, ROOM - len(run))) for run in entries.split(LENGTHS)])
    scores = outputs[:, COLUMN, None] + torch.einsum("rjw,rw->rj", padded, queries) / entries.shape[1] ** 0.5
    return torch.cat([outputs[:, :COLUMN], scores, outputs[:, COLUMN + 1 :]], 1)


def case(name: str, op: Callable[..., torch.Tensor], *shapes: tuple[int, int]) -> dict[str, torch.Tensor]:
    inputs = [torch.randn(shape).double().requires_grad_() for shape in shapes]
    y = op(*inputs)
    upstream = torch.randn(y.shape)
    (y * upstream).sum().backward()
    fields = {"y": y, "up_y": upstream}
    for i, x in enumerate(inputs):
        fields |= {f"x{i}": x, f"grad_x{i}": x.grad}
    return {f"{name}/{field}": value.detach().float().contiguous() for field, value in fields.items()}


def main() -> None:
    torch.manual_seed(1)
    tensors = {
        **case("embed", embed, (ENTRIES, 6), (6, 19), (ROWS, 19)),
        **case("embed_shared", embed, (ENTRIES, 6), (6, 19), (1, 19)),
        **case("pool", pool, (ENTRIES, 19)),
        **case("attend_one", attend(1), (ENTRIES, 3 * 18)),
        **case("attend_three", attend(3), (ENTRIES, 3 * 18)),
        **case("score", score, (ROWS, 5), (ROWS, 19), (ENTRIES, 19)),
    }
    safetensors.torch.save_file(tensors, pathlib.Path(__file__).with_name("entities.safetensors"))


if __name__ == "__main__":
    main()
