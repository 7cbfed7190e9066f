"""Pretrained timm networks, made to take a page's ink."""

from pathlib import Path
from typing import Any

import timm
import torch
from torch import Tensor, nn

from rubricator.errors import FileAccessError, first_line


class Backbone(nn.Module):
    """It takes one channel, from 0 for paper to 1 for ink, of this height and width. `options` go to timm."""

    def __init__(self, name: str, size: tuple[int, int], **options: Any) -> None:
        super().__init__()
        source = f"local-dir:{name}" if Path(name).is_dir() else name
        try:
            network: Any = timm.create_model(source, pretrained=True, **options)
            if network.pretrained_cfg.get("fixed_input_size"):
                network = timm.create_model(source, pretrained=True, img_size=size, **options)
        except Exception as error:  # timm and the hub raise many kinds.
            raise FileAccessError(name, f"cannot get this timm backbone: {first_line(error)}") from None
        self.network = network
        for key in ("mean", "std"):
            self.register_buffer(key, torch.tensor(network.pretrained_cfg[key]).reshape(1, -1, 1, 1))

    def forward(self, ink: Tensor) -> Any:
        picture = (1 - ink - self.get_buffer("mean")) / self.get_buffer("std")
        return self.network(picture.contiguous(memory_format=torch.channels_last))
