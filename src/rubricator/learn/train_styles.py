"""Training the network that reads size and emphasis from pixels. A digital page, scanned, is its own label."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import cv2
import numpy as np
import torch
from pypdfium2 import PdfDocument
from torch import Tensor, nn
from torch.nn import functional

from rubricator.arrays import Array
from rubricator.geometry import Rectangle, enclosing
from rubricator.learn.degrade import degrade
from rubricator.learn.fit import fast_arithmetic
from rubricator.learn.onnx_export import to_onnx
from rubricator.read.image import grey
from rubricator.read.pdf.fonts import restyled
from rubricator.read.pdf.page_picture import draw_page
from rubricator.read.pdf.pages import read_page
from rubricator.read.words import Word
from rubricator.vision import styles
from rubricator.vision.ink import PAPER, whiten
from rubricator.vision.rules import find_print
from rubricator.vision.strips import padded_boxes
from rubricator.vision.styles import BASELINE, HEIGHT, SIZE, STEP

_WIDTH, _BATCH, _CHANNELS, _CUTS_A_PAGE = 320, 24, 64, 24
_BY_HAND = 0.65  # of the strike-outs


class Cut(NamedTuple):
    """`truth` has the network's outputs by column, and NaN where no word stands."""

    pixels: Array
    weight: float
    truth: Array


def page_cuts(pdf: PdfDocument, number: int, random: np.random.Generator) -> Iterator[Cut]:
    content = read_page(pdf, number)
    if content.page.problem or content.turns or not content.words:
        return
    picture = grey(draw_page(pdf, number, random.choice([150, 200, 200, 200, 300]) / 72)).copy()
    scale = picture.shape[1] / content.page.width
    _draw_lines_on_words(picture, content.words, scale, random)
    picture = whiten(_scan(picture, random))
    strips = find_print(picture).strips
    if not len(strips.boxes):
        return
    cuts, boxes = styles.style_cuts(picture, strips, range(len(strips.boxes))), padded_boxes(strips, styles.PADDING)
    areas = [Rectangle(*box) for box in (strips.boxes / scale).tolist()]
    held = [[word for word in content.words if area.holds_centre_of(word)] for area in areas]
    emphasised = np.array([any(any(_emphasis(word)) for word in words) for words in held])
    weight = styles.stroke_weight(cuts)
    for strip in (random.random(len(cuts)) - 0.6 * emphasised).argsort()[:_CUTS_A_PAGE].tolist():
        area = Rectangle(*(boxes[strip] / scale).tolist())
        truth = np.full((6, cuts[strip].shape[1] // STEP), np.nan, np.float32)
        for word in held[strip]:
            shares = ((edge - area.left) / area.width() for edge in (word.left, word.right))
            start, end = (max(round(share * truth.shape[1]), 0) for share in shares)
            measures = np.log(word.size / area.height()), (word.baseline - area.top) / area.height()
            truth[:, start:end] = np.array([*_emphasis(word), *measures])[:, None]
        if (np.abs(truth[SIZE] + 0.55) < 0.8).any():
            yield Cut(cuts[strip], weight, truth)


def _emphasis(word: Word) -> tuple[bool, ...]:
    return word.style.bold, word.style.italic, word.style.underline, word.style.struck


def _draw_lines_on_words(picture: Array, words: list[Word], scale: float, random: np.random.Generator) -> None:
    """Real pages underline little, and strike out less."""
    for name, depths in (("underline", (0.07, 0.2)), ("struck", (-0.33, -0.22))):
        for first in random.integers(len(words), size=random.integers(4)):
            baseline, size = words[first].baseline, words[first].size * scale
            chosen = [one for one in words[first : first + random.integers(1, 7)] if abs(one.baseline - baseline) < 1]
            top, around = int(baseline * scale + random.uniform(*depths) * size), enclosing(chosen)
            thickness, shade = max(round(random.uniform(0.03, 0.08) * size), 1), int(random.integers(80))
            left, right = max(int(around.left * scale), 0), int(around.right * scale)
            if name == "struck" and right > left and random.random() < _BY_HAND:
                across = np.arange(left, right + 1)
                points = np.column_stack([across, top + size * _pen_stroke((across - left) / size, random)])
                cv2.polylines(picture, [np.rint(points).astype(np.int32)], False, (shade,), thickness, cv2.LINE_AA)
            else:
                picture[top : top + thickness, left:right] = shade
            for word in chosen:
                word.style = restyled(word.style, **{name: True})


def _pen_stroke(along: Array, random: np.random.Generator) -> Array:
    """How far a slanted, wavy or zigzag line strays from the level at each distance along it. Both are in ems."""
    phase = 2 * np.pi * along / random.uniform(0.35, 1.6) + random.uniform(0, 2 * np.pi)
    slanted = (2 * along / along[-1] - 1) * random.choice([-1, 1]) * 1.3
    shapes = [slanted, np.sin(phase), np.arcsin(np.sin(phase)) / (np.pi / 2)]
    stray: Array = shapes[random.integers(len(shapes))] * random.uniform(0.1, 0.38)
    return stray


def _scan(picture: Array, random: np.random.Generator) -> Array:
    picture = cv2.GaussianBlur(picture, (0, 0), random.uniform(0.2, 0.9))
    if random.random() < 0.3:  # black and white, lighter or darker
        return np.where(
            picture + random.integers(-14, 15, picture.shape, np.int16) < random.uniform(130, 215), 0, PAPER
        ).astype("u1")
    stored = cv2.imencode(".jpg", degrade(picture, random), [cv2.IMWRITE_JPEG_QUALITY, int(random.integers(40, 90))])[1]
    return np.asarray(cv2.imdecode(stored, cv2.IMREAD_GRAYSCALE))


def _layer(before: int, after: int, kernel: tuple[int, int], stride: int = 1, spread: int = 1) -> nn.Sequential:
    padding = (int(kernel[0] == 3), spread * (kernel[1] // 2))
    convolution = nn.Conv2d(before, after, kernel, stride, padding, (1, spread), bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(after), nn.ReLU())


class _Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.look = nn.Sequential(
            _layer(1, 16, (3, 5), 2), _layer(16, 32, (3, 3), 2), _layer(32, _CHANNELS, (HEIGHT // STEP, 1))
        )
        self.page = nn.Linear(1, _CHANNELS)
        self.along = nn.ModuleList(_layer(_CHANNELS, _CHANNELS, (1, 3), spread=spread) for spread in (1, 2, 4, 8, 1))
        self.head = nn.Conv2d(_CHANNELS, 6, 1)

    def forward(self, ink: Tensor, weight: Tensor) -> Tensor:
        columns = self.look(ink) + self.page(3 * weight[:, None].log())[:, :, None, None]
        for layer in self.along:
            columns = columns + layer(columns)
        with torch.autocast("cpu", enabled=False):
            outputs: Tensor = self.head(columns.float())[:, :, 0] * torch.tensor([1, 1, 1, 1, 0.1, 0.1])[:, None]
        return outputs + torch.tensor([0, 0, 0, 0, -0.55, 0.68])[:, None]


def train(cuts: Sequence[Cut], steps: int, seed: int = 0) -> bytes:
    """The network, as ONNX."""
    torch.manual_seed(seed)
    random, network = np.random.default_rng(seed), _Network().to(memory_format=torch.channels_last)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.03, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.006, steps, pct_start=0.1)
    for _ in range(steps):
        ink, weight, truth = _batch(cuts, random)
        with fast_arithmetic():
            outputs = network(ink, weight)
        known = ~truth[:, 0].isnan()
        outputs, truth = outputs.transpose(1, 2)[known], truth.transpose(1, 2)[known]
        loss = 4 * functional.binary_cross_entropy_with_logits(outputs[:, :SIZE], truth[:, :SIZE])
        loss += 6 * functional.l1_loss(outputs[:, SIZE : BASELINE + 1], truth[:, SIZE : BASELINE + 1])
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        optimiser.step()
        schedule.step()
    inputs = {"ink": torch.zeros(1, 1, HEIGHT, styles.WIDTH), "weight": torch.ones(1)}
    return to_onnx(network, inputs, ["columns"], {})


def _batch(cuts: Sequence[Cut], random: np.random.Generator) -> tuple[Tensor, ...]:
    """Each row is a stretch of one cut, and blank after its end."""
    ink, weights = np.zeros((_BATCH, 1, HEIGHT, _WIDTH), np.float32), np.zeros(_BATCH, np.float32)
    truth = np.full((_BATCH, 6, _WIDTH // STEP), np.nan, np.float32)
    for row, position in enumerate(random.integers(len(cuts), size=_BATCH)):
        cut, spare = cuts[position], max(cuts[position].truth.shape[1] - _WIDTH // STEP, 0)
        start = int(random.integers(-spare // 2, spare + 1).clip(0))
        part = cut.truth[:, start : start + _WIDTH // STEP]
        ink[row, 0, :, : STEP * part.shape[1]] = 1 - cut.pixels[:, STEP * start :][:, :_WIDTH] / PAPER
        weights[row], truth[row, :, : part.shape[1]] = cut.weight, part
    return tuple(map(torch.from_numpy, (ink, weights, truth)))
