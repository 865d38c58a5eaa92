"""The two pixel networks in PyTorch."""

from torch import Tensor, nn
from torch.nn.functional import max_pool2d


class PixelNetwork(nn.Module):
    """A torso, a dense layer and a head, with rlcore's parameter names."""

    def __init__(self, torso: list[nn.Conv2d], flat: int, width: int) -> None:
        super().__init__()
        self.torso = nn.ModuleList(torso)
        self.hidden = nn.ModuleList([nn.Linear(flat, width)])
        self.output = nn.Linear(width, 6)

    def head(self, x: Tensor) -> Tensor:
        return self.output(self.hidden[0](x.flatten(1)).relu_())


class Shallow(PixelNetwork):
    settings = "torso=shallow hidden=512"

    def __init__(self) -> None:
        super().__init__([nn.Conv2d(4, 32, 8, 4), nn.Conv2d(32, 64, 4, 2), nn.Conv2d(64, 64, 3)], 64 * 7 * 7, 512)

    def forward(self, x: Tensor) -> Tensor:
        for convolution in self.torso:
            x = convolution(x).relu_()
        return self.head(x)


class Deep(PixelNetwork):
    settings = "torso=deep hidden=256"

    def __init__(self) -> None:
        stages = [(4, 16), (16, 32), (32, 32)]
        torso = [nn.Conv2d(out if i else before, out, 3, padding=1) for before, out in stages for i in range(5)]
        super().__init__(torso, 32 * 11 * 11, 256)

    def forward(self, x: Tensor) -> Tensor:
        for stage in (0, 5, 10):
            # On an even side, SAME pads the far end alone, which ceil_mode does without a copy.
            odd = x.shape[-1] % 2
            x = max_pool2d(self.torso[stage](x), 3, 2, padding=odd, ceil_mode=not odd)
            for block in (stage + 1, stage + 3):
                x = self.torso[block + 1](self.torso[block](x.relu()).relu_()).add_(x)
        return self.head(x.relu_())
