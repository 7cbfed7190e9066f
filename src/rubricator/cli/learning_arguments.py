"""The grammar of `train` and `evaluate`."""

import argparse
import math
from collections.abc import Callable
from pathlib import Path

from rubricator.learn.zones.settings import Settings
from rubricator.trained import DEFAULT_ZONE_METHOD, ZONE_METHODS


def add_learning_commands(add_command: Callable[..., argparse.ArgumentParser]) -> None:
    shared = argparse.ArgumentParser(add_help=False)
    shared.add_argument("--task", choices=["zones"], default="zones", help="what to learn (default: zones)")
    shared.add_argument(
        "--encoder",
        default=Settings.encoder,
        metavar="NAME",
        help="a model on Hugging Face, its folder, or a roberta model from train (default: %(default)s)",
    )
    shared.add_argument(
        "--effort", type=_effort, default=Settings.effort, metavar="X", help="scales the training steps (default: 1)"
    )
    shared.add_argument(
        "--seed", type=_whole(0), default=Settings.seed, metavar="N", help="fixes the random choices (default: 0)"
    )
    shared.add_argument("--threads", type=_whole(1), default=1, metavar="N", help="threads for torch (default: 1)")

    train = add_command("train", parents=[shared], help="train a model on corrected JSON")
    train.add_argument("folder", type=Path, metavar="CORRECTED_DIR", help="a folder of corrected JSON")
    train.add_argument("--out", type=Path, required=True, metavar="MODEL", help="the folder to write the model to")
    train.add_argument(
        "--method",
        choices=list(ZONE_METHODS),
        default=DEFAULT_ZONE_METHOD,
        help="the classifier (default: %(default)s)",
    )

    evaluate = add_command("evaluate", parents=[shared], help="score models, or cross-validate methods")
    evaluate.add_argument("folder", type=Path, metavar="GOLD_DIR", help="a folder of corrected JSON")
    subject = evaluate.add_mutually_exclusive_group()
    subject.add_argument(
        "--model", type=Path, action="append", default=[], metavar="DIR", help="a model to score (default: the shipped)"
    )
    subject.add_argument("--folds", type=_whole(2), metavar="K", help="train and score K times, split by document")
    evaluate.add_argument(
        "--method",
        choices=list(ZONE_METHODS),
        action="append",
        default=[],
        help=f"a method to cross-validate (default: {DEFAULT_ZONE_METHOD})",
    )


def _whole(least: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        if not text.isdecimal() or not least <= int(text) < 2**32:
            raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from {least} up to {2**32 - 1}")
        return int(text)

    return read


def _effort(text: str) -> float:
    try:
        effort = float(text)
    except ValueError:
        effort = math.nan
    if not 0 < effort < math.inf:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number above 0")
    return effort
