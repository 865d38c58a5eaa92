"""Exports a policy to ONNX."""

import os
import re
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper

from . import __version__
from ._convert import Path
from ._onnx_graph import Graph
from ._onnx_lists import EncodedList
from .errors import ArgumentError
from .policy import Policy

_OPSET = 9  # the first with Where; engines lag far behind the newest
_SHALLOW = "32x8s4,64x4s2,64x3"
_ACTIVATIONS = {"relu": "Relu", "leaky_relu": "LeakyRelu", "tanh": "Tanh", "sigmoid": "Sigmoid"}
_LOWEST = np.finfo(np.float32).min


def export(policy: Policy, path: Path | None = None, *, scores: bool = False) -> onnx.ModelProto:
    """A model that gives the policy's best actions, as `actions` [batch, action_size]. It is saved to `path`, if given.

    Its inputs are those fields of `policy.spaces.row_dtype` that the policy reads, each with a batch axis:
    `observation`, `features`, `count_0` and `entities_0` and so on, and `mask`. What only a critic sees is left out.
    With `frame_stack` above 1, `observation` has the frames after the batch axis, oldest first.

    An LSTM adds the input `memory` [batch, 2 x lstm_size]: zeros at an episode's start, then the output `next_memory`.
    `scores` adds an output of that name, as act_with_scores() gives it at a `temperature` of 1.
    """
    if not isinstance(policy, Policy):
        raise ArgumentError(f"policy is {policy!r}, but must be a Policy, such as agent.policy()")
    if scores and not policy.spaces.discrete_actions:
        raise ArgumentError("scores is true, but the policy has no discrete_actions to score")
    model = _Network(policy).model(scores)
    if path is not None:
        onnx.save(model, os.fspath(path), format="protobuf")
    return model


class _Network(Graph):
    """Follows the library's encoder, network and head."""

    def __init__(self, policy: Policy) -> None:
        super().__init__(policy)
        self.sides = self.spaces.observation_shape[-2:]  # of the torso's latest image
        self.lists: list[EncodedList] = []
        self.head_name = "q" if "q.weight" in self.arrays else "action"

    def model(self, with_scores: bool) -> onnx.ModelProto:
        x = self.hidden(self.encode())
        self.head(self.lstm(x) if self.config["lstm_size"] else x, with_scores)
        outputs = sorted(self.outputs, key=lambda output: output.name != "actions")
        graph = helper.make_graph(self.nodes, "policy", self.inputs, outputs, self.constants)
        opsets = [helper.make_opsetid("", _OPSET)]
        version = helper.find_min_ir_version_for(opsets)
        return helper.make_model(
            graph, opset_imports=opsets, ir_version=version, producer_name="rlcore", producer_version=__version__
        )

    def normalise(self, x: str, first: int, shape: tuple[int, ...]) -> str:
        if not self.config["normalise_observations"]:
            return x
        columns = slice(first, first + int(np.prod(shape)))
        mean, scale = (self.arrays[f"normaliser.{name}"][columns].reshape(shape) for name in ("mean", "scale"))
        return self.standardise(x, mean, scale)

    def observation(self) -> str:
        shape = self.spaces.observation_shape
        stacked = (self.config["frame_stack"], *shape) if self.config["frame_stack"] > 1 else shape
        if self.spaces.observation_type != "byte":
            return self.normalise(self.input("observation", *stacked), 0, shape)
        x = self.op("Cast", self.input("observation", *stacked, kind=TensorProto.UINT8), to=TensorProto.FLOAT)
        return self.op("Mul", x, self.constant(1 / 255))

    def encode(self) -> str:
        spaces, image, features = self.spaces, [], []
        if "torso.0.weight" in self.arrays:
            channels = self.arrays["torso.0.weight"].shape[1]
            image.append(self.op("Flatten", self.torso(self.reshape(self.observation(), channels, *self.sides))))
        elif spaces.observation_shape:
            features.append(self.op("Flatten", self.observation()))
        if extras := spaces.extra_features - spaces.critic_features:
            first = 0 if spaces.observation_type == "byte" else spaces._observation_size
            features.append(self.normalise(self.input("features", extras), first, (extras,)))
        if seen := len(spaces._lists) - spaces.critic_lists:
            own = self.join(features) if features else None
            self.lists = [EncodedList(self, number, own) for number in range(seen)]
        return self.join([*image, *(each.pooled() for each in self.lists), *features])

    def window(self, kernel: int, stride: int, padded: bool) -> dict[str, Any]:
        """A square window's attributes. It moves `sides` on to those of its result."""
        before = self.sides
        self.sides = tuple(-(-side // stride) if padded else (side - kernel) // stride + 1 for side in before)
        totals = [max((new - 1) * stride + kernel - old, 0) for old, new in zip(before, self.sides, strict=True)]
        pads = [total // 2 for total in totals] + [total - total // 2 for total in totals]
        return {"kernel_shape": [kernel] * 2, "strides": [stride] * 2, "pads": pads}

    def convolve(self, x: str, number: int, kernel: int = 3, stride: int = 1, padded: bool = True) -> str:
        return self.op("Conv", x, *self.weights(f"torso.{number}"), **self.window(kernel, stride, padded))

    def torso(self, x: str) -> str:
        text = self.config["torso"].lower()
        if text == "deep":
            for first in (0, 5, 10):
                x = self.op("MaxPool", self.convolve(x, first), **self.window(3, 2, padded=True))
                for block in (first + 1, first + 3):
                    inner = self.convolve(self.op("Relu", x), block)
                    x = self.op("Add", x, self.convolve(self.op("Relu", inner), block + 1))
            return self.op("Relu", x)
        layers = re.findall(r"x(\d+)(?:s(\d+))?(p?)", _SHALLOW if text == "shallow" else text)
        for number, (kernel, stride, padded) in enumerate(layers):
            x = self.op("Relu", self.convolve(x, number, int(kernel), int(stride or 1), bool(padded)))
        return x

    def layer_norm(self, x: str, layer: str) -> str:
        weight, bias = self.weights(layer)
        centred = self.op("Sub", x, self.op("ReduceMean", x, axes=[1]))
        variance = self.op("ReduceMean", self.op("Mul", centred, centred), axes=[1])
        unit = self.op("Div", centred, self.op("Sqrt", self.op("Add", variance, self.constant(1e-5))))
        return self.op("Add", self.op("Mul", unit, weight), bias)

    def hidden(self, x: str) -> str:
        activation = _ACTIVATIONS[self.config["activation"]]
        slope = {"alpha": self.config["leaky_slope"]} if activation == "LeakyRelu" else {}
        for number in range(len(self.config["hidden"])):
            x = self.dense(x, f"hidden.{number}")
            if self.config["layer_norm"]:
                x = self.layer_norm(x, f"hidden.{number}.norm")
            x = self.op(activation, x, **slope)
        return x

    def lstm(self, x: str) -> str:
        size = self.config["lstm_size"]
        memory = self.input("memory", 2 * size)
        gates = self.op("Gemm", x, *self.weights("lstm", ("weight_ih", "bias")), transB=1)
        gates = self.op("Gemm", self.columns(memory, 0, size), *self.weights("lstm", ("weight_hh",)), gates, transB=1)
        admit, keep, fresh, show = (
            self.op(kind, self.columns(gates, number * size, size))
            for number, kind in enumerate(("Sigmoid", "Sigmoid", "Tanh", "Sigmoid"))
        )
        cell = self.op("Add", self.op("Mul", keep, self.columns(memory, size, size)), self.op("Mul", admit, fresh))
        x = self.op("Mul", show, self.op("Tanh", cell))
        self.output("next_memory", [x, cell], 2 * size)
        return x

    def head(self, x: str, with_scores: bool) -> None:
        spaces, outputs = self.spaces, self.dense(x, self.head_name)
        choices = self.choices(x, outputs, with_scores)
        parts = [self.op("Cast", self.op("ArgMax", choice, axis=1), to=TensorProto.FLOAT) for choice in choices]
        if count := len(spaces.action_low):
            first = len(self.arrays[f"{self.head_name}.bias"]) - count
            parts.append(self.within_bounds(self.columns(outputs, first, count)))
        self.output("actions", parts, spaces.action_size)
        if with_scores:
            scores = choices if self.head_name == "q" else [self.op("Softmax", choice) for choice in choices]
            self.output("scores", scores, sum(spaces.discrete_actions))

    def within_bounds(self, unit: str) -> str:
        if self.config["algorithm"].lower() in ("ddpg", "td3", "sac"):
            unit = self.op("Tanh", unit)
        low, high = np.array(self.spaces.action_low), np.array(self.spaces.action_high)
        scaled = self.op("Add", self.op("Mul", unit, self.constant((high - low) / 2)), self.constant((high + low) / 2))
        return self.op("Min", self.op("Max", scaled, self.constant(low)), self.constant(high))

    def choices(self, x: str, outputs: str, as_returns: bool) -> list[str]:
        """For each choice, a logit or a Q-value for every option: the lowest for one that is forbidden."""
        counts, column, queries, choices = self.spaces.discrete_actions, 0, 0, []
        mask = self.input("mask", sum(counts)) if self.spaces.action_mask else None
        for index, (count, number) in enumerate(
            zip(counts, self.spaces.entity_choices or [-1] * len(counts), strict=True)
        ):
            allowed = mask and self.op("Cast", self.columns(mask, sum(counts[:index]), count), to=TensorProto.BOOL)
            plain = count if number < 0 else count - self.lists[number].room
            parts = [self.columns(outputs, column, plain)] if plain else []
            column += plain
            if number >= 0:
                query = self.dense(x, f"{self.head_name}.{queries}.query")
                parts.append(self.lists[number].scores(query, self.columns(outputs, column, 1)))
                allowed = self.allowed_among(self.lists[number], plain, allowed)
                column, queries = column + 1, queries + 1
            values = self.returns(x, self.join(parts)) if as_returns and self.head_name == "q" else self.join(parts)
            choices.append(self.op("Where", allowed, values, self.constant(_LOWEST)) if allowed else values)
        return choices

    def allowed_among(self, entries: EncodedList, plain: int, by_mask: str | None) -> str:
        """With no option at all, the choice is 0."""
        places = np.arange(-plain, entries.room)[np.newaxis]
        allowed = self.op("Less", self.constant(places), entries.count)
        allowed = self.op("And", allowed, by_mask) if by_mask else allowed
        if plain:
            return allowed
        return self.op("Or", allowed, self.op("Less", entries.count, self.constant(places == 0)))

    def returns(self, x: str, q: str) -> str:
        """Q-values in the host's units. Neither step here can change which is best."""
        if "state_value.weight" in self.arrays:
            q = self.op("Add", q, self.op("Sub", self.dense(x, "state_value"), self.op("ReduceMean", q, axes=[1])))
        offset, size = self.arrays.get("value_units", (0, 1))
        return self.op("Add", self.op("Mul", q, self.constant(size)), self.constant(offset))
