"""The library's encoder of a list of entities, in ONNX. It computes every place, and masks those past the count."""

import math

import numpy as np

from ._onnx_graph import Graph

_MAGNIFIED_HALF = 0.25
_HALF_CROWD = 8
_HUGE = 1e30  # finite, so that an empty list gives no NaN


class EncodedList:
    """`entries` is [batch, room, width], zero past the count. `present` is [batch, room], and `count` [batch, 1]."""

    def __init__(self, graph: Graph, number: int, features: str | None) -> None:
        self._graph, self._name, self._width = graph, f"entities.{number}", graph.config["entity_width"]
        layout = graph.spaces._lists[number]
        self.room = layout.room
        self.count = graph.reshape(graph.input(layout.count_field), 1)
        self.present = graph.op("Less", graph.constant([np.arange(layout.room)]), self.count)
        self._entry_present = graph.reshape(self.present, layout.room, 1)
        x = self._views(self._or_else(graph.input(layout.entries_field, layout.room, layout.floats), 0))
        x = graph.op("Relu", graph.op("Add", self._product(x, "embed"), self._own(features)))
        x = graph.op("Relu", self._linear(x, "hidden"))
        if heads := graph.config["entity_attention"]:
            x = graph.op("Add", x, self._linear(self._attend(self._linear(x, "attention.in"), heads), "attention.out"))
        self.entries = self._or_else(x, 0)

    def pooled(self) -> str:
        graph, count = self._graph, self.count
        highest = graph.op("ReduceMax", self._or_else(self.entries, -_HUGE), axes=[1], keepdims=0)
        highest = graph.op("Where", graph.columns(self.present, 0, 1), highest, graph.constant(0))
        total = graph.op("ReduceSum", self.entries, axes=[1], keepdims=0)
        mean = graph.op("Div", total, graph.op("Max", count, graph.constant(1)))
        return graph.join([highest, mean, graph.op("Div", count, graph.op("Add", count, graph.constant(_HALF_CROWD)))])

    def scores(self, query: str, shared: str) -> str:
        graph = self._graph
        products = graph.reshape(graph.op("MatMul", self.entries, graph.reshape(query, self._width, 1)), self.room)
        return graph.op("Add", graph.op("Mul", products, graph.constant(1 / math.sqrt(self._width))), shared)

    def _or_else(self, x: str, absent: float) -> str:
        """By choice and not by product, as the room past the count can hold NaN."""
        return self._graph.op("Where", self._entry_present, x, self._graph.constant(absent))

    def _views(self, x: str) -> str:
        graph, standard, size = self._graph, x, x
        if graph.config["normalise_observations"]:
            mean, scale = (graph.arrays[f"normaliser.{self._name}.{part}"] for part in ("mean", "scale"))
            standard, size = graph.standardise(x, mean, scale), graph.op("Mul", x, graph.constant(scale))
        size, half = graph.op("Clip", size, min=-_HUGE, max=_HUGE), graph.constant(_MAGNIFIED_HALF)
        share = graph.op("Div", graph.constant(2), graph.op("Add", graph.op("Abs", size), half))
        return graph.join([standard, graph.op("Mul", size, share), graph.op("Mul", half, share)], axis=2)

    def _own(self, features: str | None) -> str:
        graph, layer = self._graph, f"{self._name}.own"
        if features is None:
            return graph.weights(layer, ("bias",))[0]
        return graph.reshape(graph.dense(features, layer), 1, self._width)

    def _product(self, x: str, layer: str) -> str:
        graph, name = self._graph, f"{self._name}.{layer}.weight"
        return graph.op("MatMul", x, graph.constant(graph.arrays[name].T, name=f"{name}.transposed"))

    def _linear(self, x: str, layer: str) -> str:
        return self._graph.op("Add", self._product(x, layer), *self._graph.weights(f"{self._name}.{layer}", ("bias",)))

    def _attend(self, parts: str, heads: int) -> str:
        graph, width, size = self._graph, self._width, self._width // heads

        def by_head(part: int, *order: int) -> str:
            split = graph.reshape(graph.columns(parts, part * width, width, axis=2), self.room, heads, size)
            return graph.op("Transpose", split, perm=order)

        products = graph.op("MatMul", by_head(0, 0, 2, 1, 3), by_head(1, 0, 2, 3, 1))
        products = graph.op("Mul", products, graph.constant(1 / math.sqrt(size)))
        products = graph.op("Where", graph.reshape(self.present, 1, 1, self.room), products, graph.constant(-_HUGE))
        heard = graph.op("MatMul", graph.op("Softmax", products, axis=3), by_head(2, 0, 2, 1, 3))
        return graph.reshape(graph.op("Transpose", heard, perm=(0, 2, 1, 3)), self.room, width)
