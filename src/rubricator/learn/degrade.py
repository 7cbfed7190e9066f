"""What printers, scanners and offices do to a page. No box moves by more than a pixel or two."""

from collections.abc import Sequence

import cv2
import numpy as np

from rubricator.arrays import Array


def degrade(picture: Array, random: np.random.Generator) -> Array:
    """A copy with other stroke weight, focus, contrast, noise and dirt."""
    height, width = picture.shape
    tilt = cv2.getRotationMatrix2D((width / 2, height / 2), random.normal(0, 0.12), 1)
    picture = cv2.warpAffine(picture, tilt, (width, height), borderValue=(255,))
    if random.random() < 0.3:
        _soil(picture, random)
    if random.random() < 0.5:
        picture = cv2.GaussianBlur(picture, (0, 0), random.uniform(0.3, 0.7))
    levels = (np.arange(256) / 255) ** np.exp(random.normal(0.1, 0.35))
    if random.random() < 0.2:  # as a scanner that knows only black and white
        levels = ((levels - 0.2) * 1.7).clip(0, 1)
    black, white = random.uniform(0, 50), random.uniform(205, 255)
    picture = cv2.LUT(picture, (black + levels * (white - black)).astype(np.uint8))
    noise = random.integers(0, 2 + int(random.exponential(5)) % 30, picture.shape, np.uint8)
    noisy: Array = cv2.subtract(picture, noise)
    return noisy


def _soil(picture: Array, random: np.random.Generator) -> None:
    """Specks, punched holes and a scanner's border."""
    height, width = picture.shape
    specks = int(random.exponential(60))
    picture[random.integers(height, size=specks), random.integers(width, size=specks)] = random.integers(120)
    if random.random() < 0.3:
        x = int(width * random.choice([0.03, 0.97]))
        for share in (0.15, 0.5, 0.85):
            cv2.circle(picture, (x, int(height * share)), width // 70 + 1, (int(random.integers(150)),), -1)
    if random.random() < 0.4:
        edge = np.rot90(picture, int(random.integers(4)))
        edge[: random.integers(1, 2 + width // 60)] = random.integers(150)


def mark_up(picture: Array, boxes: Array, kinds: Sequence[str], random: np.random.Generator) -> None:
    """Sign the signature blocks, and now and then black out stretches of the text."""
    redacted = random.random() < 0.08
    for (left, top, right, bottom), kind in zip(boxes.tolist(), kinds, strict=True):
        if kind == "signature" and random.random() < 0.7:
            for _ in range(random.integers(1, 4)):
                _scribble(picture, random.uniform(left, (left + 3 * right) / 4), random.uniform(top, bottom), random)
        elif redacted and kind in ("paragraph", "list_item") and random.random() < 0.5:
            line = len(picture) / 75
            y = top + line * int(random.uniform(0, max(bottom - top - line, 0)) / line)
            start, end = np.sort(random.uniform(left, right, 2))
            depth = line * random.integers(1, 4)
            picture[int(max(y, 0)) : int(min(y + depth, bottom)), int(max(start, 0)) : int(end)] = 0


def _scribble(picture: Array, x: float, y: float, random: np.random.Generator) -> None:
    unit, time = len(picture) / 100, np.linspace(0, 1, 150)
    loops, phase = random.uniform(15, 60, (2, 3, 1)), random.uniform(0, 6, (2, 3, 1))
    across, down = np.sin(loops * time + phase).sum(axis=1) * unit * random.uniform(0.3, 0.8)
    points = np.column_stack([x + time * unit * random.uniform(6, 18) + across / 2, y + down])
    cv2.polylines(picture, [points.astype(np.int32)], False, (int(random.integers(110)),), 1, cv2.LINE_AA)
