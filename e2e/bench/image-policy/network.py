"""A convolution, a spatial softmax and two dense layers, which give the way from the pointer to its target."""

from __future__ import annotations

from typing import Any, Dict

import numpy
import onnx
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

Array = NDArray[Any]
Weights = Dict[str, Array]

KERNEL, STRIDE, FILTERS, KEYPOINTS, HIDDEN = 4, 2, 16, 6, 48
EPOCHS, BATCH, LEARNING_RATE = 30, 32, 0.01
# Metres of the way for an output of 1.
UNIT = 0.2
# A byte becomes (byte - MEAN) / STD.
MEAN, STD = 110.0, 64.0


def grid_of(size: int) -> Array:
    """Where each output of the convolution lies in the picture, from -1 to 1."""
    line = numpy.linspace(-1, 1, (size - KERNEL) // STRIDE + 1, dtype=numpy.float32)
    return numpy.stack(numpy.meshgrid(line, line), axis=-1).reshape(-1, 2)


def gradients(weights: Weights, frames: Array, ways: Array) -> Weights:
    """Of the mean distance between the outputs and `ways`."""
    count, grid = len(frames), grid_of(frames.shape[1])
    windows = sliding_window_view(frames, (KERNEL, KERNEL), axis=(1, 2))[:, ::STRIDE, ::STRIDE]
    patches = (windows.reshape(count, len(grid), -1).astype(numpy.float32) - MEAN) / STD
    features = numpy.maximum(weights["filters"] @ patches.transpose(0, 2, 1) + weights["filter_bias"][:, None], 0)
    heat = weights["heat"] @ features
    shares = numpy.exp(numpy.maximum(heat - heat.max(axis=2, keepdims=True), -30))
    shares /= shares.sum(axis=2, keepdims=True)
    points = (shares @ grid).reshape(count, -1)
    hidden = numpy.tanh(points @ weights["hidden"] + weights["hidden_bias"])
    error = hidden @ weights["way"] + weights["way_bias"] - ways

    d_way = error / (numpy.linalg.norm(error, axis=1, keepdims=True) + 0.01) / count
    d_hidden = (d_way @ weights["way"].T) * (1 - hidden**2)
    d_shares = (d_hidden @ weights["hidden"].T).reshape(count, KEYPOINTS, 2) @ grid.T
    d_heat = shares * (d_shares - (shares * d_shares).sum(axis=2, keepdims=True))
    d_features = (weights["heat"].T @ d_heat) * (features > 0)
    return {
        "filters": (d_features @ patches).sum(axis=0),
        "filter_bias": d_features.sum(axis=(0, 2)),
        "heat": (d_heat @ features.transpose(0, 2, 1)).sum(axis=0),
        "hidden": points.T @ d_hidden,
        "hidden_bias": d_hidden.sum(axis=0),
        "way": hidden.T @ d_way,
        "way_bias": d_way.sum(axis=0),
    }


def fit(frames: Array, ways: Array, rng: numpy.random.Generator) -> Weights:
    """Adam, at a rate that falls evenly to 0. `ways` are in metres."""
    shapes = {
        "filters": (FILTERS, 3 * KERNEL * KERNEL),
        "filter_bias": (FILTERS,),
        "heat": (KEYPOINTS, FILTERS),
        "hidden": (2 * KEYPOINTS, HIDDEN),
        "hidden_bias": (HIDDEN,),
        "way": (HIDDEN, 2),
        "way_bias": (2,),
    }
    weights = {name: rng.normal(0, 0.15, shape).astype(numpy.float32) for name, shape in shapes.items()}
    means, squares = ({name: numpy.zeros_like(values) for name, values in weights.items()} for _ in range(2))
    count = len(frames)
    batches = [batch for _ in range(EPOCHS) for batch in numpy.array_split(rng.permutation(count), count // BATCH)]
    targets = (ways / UNIT).astype(numpy.float32)
    for step, batch in enumerate(batches, 1):
        rate = LEARNING_RATE * (1 - step / len(batches)) * (1 - 0.999**step) ** 0.5 / (1 - 0.9**step)
        for name, gradient in gradients(weights, frames[batch], targets[batch]).items():
            means[name] += 0.1 * (gradient - means[name])
            squares[name] += 0.001 * (gradient**2 - squares[name])
            weights[name] -= rate * means[name] / (numpy.sqrt(squares[name]) + 1e-8)
    return weights


def to_onnx(weights: Weights, size: int, gain: float) -> bytes:
    """It takes bytes with channels first, and gives `gain` times the way in metres."""
    node, tensor = onnx.helper.make_node, onnx.helper.make_tensor_value_info
    reals = {
        **weights,
        "filters": weights["filters"].reshape(FILTERS, 3, KERNEL, KERNEL),
        "heat": weights["heat"][:, :, None, None],
        "mean": MEAN,
        "std": STD,
        "grid": grid_of(size),
        "gain": gain * UNIT,
    }
    nodes = [
        node("Cast", ["image"], ["bytes"], to=onnx.TensorProto.FLOAT),
        node("Sub", ["bytes", "mean"], ["centred"]),
        node("Div", ["centred", "std"], ["scaled"]),
        node("Conv", ["scaled", "filters", "filter_bias"], ["filtered"], strides=[STRIDE, STRIDE]),
        node("Relu", ["filtered"], ["features"]),
        node("Conv", ["features", "heat"], ["maps"]),
        node("Flatten", ["maps"], ["rows"], axis=2),
        node("Softmax", ["rows"], ["shares"]),
        node("MatMul", ["shares", "grid"], ["pairs"]),
        node("Flatten", ["pairs"], ["points"], axis=0),
        node("Gemm", ["points", "hidden", "hidden_bias"], ["sums"]),
        node("Tanh", ["sums"], ["units"]),
        node("Gemm", ["units", "way", "way_bias"], ["offset"]),
        node("Mul", ["offset", "gain"], ["action"]),
    ]
    graph = onnx.helper.make_graph(
        nodes,
        "find-green",
        [tensor("image", onnx.TensorProto.UINT8, [1, 3, size, size])],
        [tensor("action", onnx.TensorProto.FLOAT, [1, 2])],
        [onnx.numpy_helper.from_array(numpy.asarray(values, numpy.float32), name) for name, values in reals.items()],
    )
    model = onnx.helper.make_model(graph, ir_version=8, opset_imports=[onnx.helper.make_opsetid("", 17)])
    onnx.checker.check_model(model, full_check=True)
    return bytes(model.SerializeToString())
