"""Builds an ONNX graph from a policy's arrays. A tensor is known by its name."""

from typing import Any

import numpy as np
import onnx
from numpy.typing import ArrayLike
from onnx import TensorProto, helper, numpy_helper

from .policy import Policy

_NORMAL_LIMIT = 10.0


class Graph:
    def __init__(self, policy: Policy) -> None:
        self.config, self.spaces = dict(policy.config), policy.spaces
        self.arrays = {name.removeprefix("policy."): array for name, array in policy.arrays().items()}
        self.nodes: list[onnx.NodeProto] = []
        self.inputs: list[onnx.ValueInfoProto] = []
        self.outputs: list[onnx.ValueInfoProto] = []
        self.constants: list[TensorProto] = []

    def op(self, kind: str, *inputs: str, name: str = "", **attributes: Any) -> str:
        name = name or f"{kind.lower()}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [name], name, **attributes))
        return name

    def constant(self, values: ArrayLike, dtype: type = np.float32, name: str = "") -> str:
        name = name or f"constant_{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(values, dtype), name))
        return name

    def weights(self, layer: str, parts: tuple[str, ...] = ("weight", "bias")) -> list[str]:
        return [self.constant(self.arrays[f"{layer}.{part}"], name=f"{layer}.{part}") for part in parts]

    def input(self, name: str, *shape: int, kind: int = TensorProto.FLOAT) -> str:
        self.inputs.append(helper.make_tensor_value_info(name, kind, ["batch", *shape]))
        return name

    def output(self, name: str, parts: list[str], columns: int) -> None:
        self.op("Concat", *parts, name=name, axis=1)
        self.outputs.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, ["batch", columns]))

    def join(self, parts: list[str], axis: int = 1) -> str:
        return self.op("Concat", *parts, axis=axis) if len(parts) > 1 else parts[0]

    def columns(self, x: str, first: int, count: int, axis: int = 1) -> str:
        return self.op("Slice", x, starts=[first], ends=[first + count], axes=[axis])

    def reshape(self, x: str, *shape: int) -> str:
        """`shape` follows the batch axis."""
        return self.op("Reshape", x, self.constant([-1, *shape], np.int64))

    def dense(self, x: str, layer: str) -> str:
        return self.op("Gemm", x, *self.weights(layer), transB=1)

    def standardise(self, x: str, mean: ArrayLike, scale: ArrayLike) -> str:
        x = self.op("Mul", self.op("Sub", x, self.constant(mean)), self.constant(scale))
        return self.op("Clip", x, min=-_NORMAL_LIMIT, max=_NORMAL_LIMIT)
