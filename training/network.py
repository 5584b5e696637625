"""The one shape of network that all the finders have."""

import onnx
import torch
from torch import Tensor, nn
from torch.nn import functional

from vision.detection.network import BLOCK_PX

TRAINED_SPREAD = 0.3  # of a layer's weights, at which the usual steps are small ones


def _layer(inputs: int, outputs: int, stride: int = 1, size: int = 3) -> nn.Module:
    # A kernel of four keeps a halved map centred on its picture, so that a mirrored scene gives mirrored answers.
    size = 4 if stride == 2 and inputs < 10 else size
    convolution = nn.Conv2d(inputs, outputs, size, stride, (size - 1) // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class Finder(nn.Module):
    """A small U-Net. Each place of its last layer holds two by two cells of every map."""

    def __init__(self, inputs: int, first_guesses: tuple[float, ...], widths: tuple[int, int, int]) -> None:
        super().__init__()
        self.inputs = inputs
        fine, middle, coarse = widths
        self.fine = nn.Sequential(_layer(inputs, 16, 2), _layer(16, fine, 2), _layer(fine, fine))
        self.middle = nn.Sequential(_layer(fine, middle, 2), _layer(middle, middle))
        self.coarse = nn.Sequential(_layer(middle, coarse, 2), _layer(coarse, coarse), _layer(coarse, middle, size=1))
        self.middle_out = nn.Sequential(_layer(middle, middle), _layer(middle, fine, size=1))
        self.fine_out = _layer(fine, fine)
        self.head = nn.Conv2d(fine, 4 * len(first_guesses), 1)
        self.head.bias = nn.Parameter(torch.tensor(first_guesses).repeat_interleave(4))

    def forward(self, channels: Tensor) -> Tensor:
        fine = self.fine(channels)
        middle = self.middle(fine)
        middle = self.middle_out(middle + functional.interpolate(self.coarse(middle), scale_factor=2))
        return self.head(self.fine_out(fine + functional.interpolate(middle, scale_factor=2)))

    @torch.no_grad()
    def load(self, path: str, examples: Tensor) -> None:
        """The inverse of `export`, which folds each normalisation into its layer. The examples give those back."""
        graph = onnx.load(path).graph
        stored = {each.name: torch.tensor(onnx.numpy_helper.to_array(each)) for each in graph.initializer}
        *layers, head = ([stored[name] for name in node.input[1:]] for node in graph.node if node.op_type == "Conv")
        norms = [each for each in self.modules() if isinstance(each, nn.BatchNorm2d)]
        convolutions = [each for each in self.modules() if isinstance(each, nn.Conv2d)]
        for (weight, bias), convolution, norm in zip(layers, convolutions, norms, strict=False):
            shrinking = weight.square().mean((1, 2, 3)).sqrt() / TRAINED_SPREAD + 1e-9
            convolution.weight[:] = weight / shrinking[:, None, None, None]
            seen: list[Tensor] = []
            with norm.register_forward_pre_hook(lambda _, inputs, seen=seen: seen.extend(inputs)):
                self(examples)
            spread, mean = torch.std_mean(seen[0], (0, 2, 3))
            norm.weight[:], norm.bias[:] = shrinking * spread, shrinking * mean + bias
        self.head.weight.zero_()  # for maps that are new
        self.head.weight[: len(head[0])], self.head.bias[: len(head[1])] = head

    def export(self, path: str) -> None:
        free_sides = {name: {2: f"{name}_rows", 3: f"{name}_columns"} for name in ("view", "maps")}
        example = (torch.zeros(1, self.inputs, 4 * BLOCK_PX, 4 * BLOCK_PX),)
        names = {"input_names": ["view"], "output_names": ["maps"]}
        torch.onnx.export(self.eval(), example, path, dynamo=False, opset_version=13, dynamic_axes=free_sides, **names)
