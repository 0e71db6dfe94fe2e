"""Write a BERT or XLM-RoBERTa embedding model that is published as safetensors into a folder, as ONNX.

    uv run --extra semantic --with onnx --with safetensors --with ml_dtypes \
        benchmarks/to_onnx.py ibm-granite/granite-embedding-107m-multilingual FOLDER

The encoder is spelt out here because the usual exporters need PyTorch.
"""

import json
import sys
from pathlib import Path

import ml_dtypes  # noqa: F401  teaches numpy bfloat16
import numpy as np
import onnx
from huggingface_hub import hf_hub_download, snapshot_download
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file


class Encoder:
    def __init__(self, config, weights):
        self.config, self.weights, self.nodes, self.constants = config, weights, [], []

    def op(self, kind, *inputs, **attributes):
        names = [it if isinstance(it, str) else self.constant(it) for it in inputs]
        self.nodes.append(helper.make_node(kind, names, [output := f"n{len(self.nodes)}"], **attributes))
        return output

    def constant(self, value):
        array = np.asarray(value)
        array = array if array.dtype.kind == "i" else array.astype(np.float32)
        self.constants.append(numpy_helper.from_array(array, name := f"c{len(self.constants)}"))
        return name

    def dense(self, x, name):
        product = self.op("MatMul", x, self.weights[f"{name}.weight"].T)
        return self.op("Add", product, self.weights[f"{name}.bias"])

    def norm(self, x, name):
        scale, bias = self.weights[f"{name}.LayerNorm.weight"], self.weights[f"{name}.LayerNorm.bias"]
        return self.op("LayerNormalization", x, scale, bias, epsilon=self.config["layer_norm_eps"])

    def embeddings(self):
        words, places, types = (
            self.weights[f"embeddings.{kind}_embeddings.weight"].astype(np.float32)
            for kind in ("word", "position", "token_type")
        )
        first = 0 if self.config["model_type"] == "bert" else self.config["pad_token_id"] + 1
        places = self.op("Slice", places[first:] + types[0], [0], self.op("Shape", "input_ids", start=1))
        return self.norm(self.op("Add", self.op("Gather", words, "input_ids"), places), "embeddings")

    def layer(self, x, mask, name):
        heads, width = self.config["num_attention_heads"], self.config["hidden_size"]

        def split(part, order):
            projected = self.dense(x, f"{name}.attention.self.{part}")
            return self.op("Transpose", self.op("Reshape", projected, [0, 0, heads, -1]), perm=order)

        scores = self.op("MatMul", split("query", [0, 2, 1, 3]), split("key", [0, 2, 3, 1]))
        shares = self.op("Softmax", self.op("Add", self.op("Mul", scores, (heads / width) ** 0.5), mask))
        mixed = self.op("MatMul", shares, split("value", [0, 2, 1, 3]))
        mixed = self.op("Reshape", self.op("Transpose", mixed, perm=[0, 2, 1, 3]), [0, 0, width])
        attended = self.dense(mixed, f"{name}.attention.output.dense")
        x = self.norm(self.op("Add", attended, x), f"{name}.attention.output")
        inner = self.op("Gelu", self.dense(x, f"{name}.intermediate.dense"))
        return self.norm(self.op("Add", self.dense(inner, f"{name}.output.dense"), x), f"{name}.output")

    def model(self):
        padding = self.op("Sub", 1.0, self.op("Cast", "attention_mask", to=TensorProto.FLOAT))
        mask = self.op("Unsqueeze", self.op("Mul", padding, -1e9), [1, 2])
        x = self.embeddings()
        for number in range(self.config["num_hidden_layers"]):
            x = self.layer(x, mask, f"encoder.layer.{number}")
        inputs = [
            helper.make_tensor_value_info(name, TensorProto.INT64, ["texts", "tokens"])
            for name in ("input_ids", "attention_mask")
        ]
        output = helper.make_tensor_value_info(x, TensorProto.FLOAT, None)
        graph = helper.make_graph(self.nodes, "encoder", inputs, [output], self.constants)
        return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 20)], ir_version=9)


if __name__ == "__main__":
    name, folder = sys.argv[1], Path(sys.argv[2])
    snapshot_download(name, local_dir=folder, allow_patterns="*.json")
    config = json.loads((folder / "config.json").read_text())
    weights = load_file(hf_hub_download(name, "model.safetensors"))
    model = Encoder(config, weights).model()
    onnx.save(model, folder / "model.onnx", save_as_external_data=True, location="model.onnx_data")
