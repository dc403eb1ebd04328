"""What an experiment is, and the drawing that experiments share."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from baselings.grading.answer import Answer

Answers = dict[str, Answer]
# Okabe and Ito's colours, each with a line style of its own for readers who cannot rely on colour.
STYLES = [("#0072B2", "-"), ("#D55E00", "--"), ("#009E73", "-."), ("#CC79A7", ":")]


@dataclass(frozen=True)
class Finding:
    figure: Figure
    reading: str
    data: dict[str, Any]


@dataclass(frozen=True)
class Experiment:
    section: str
    question: str
    needs: tuple[str, ...]
    run: Callable[[Answers], Finding]


def new_figure(columns: int = 1, rows: int = 1, share: bool = False) -> tuple[Figure, list[Axes]]:
    figure = Figure(figsize=(9, 3.3 if rows == 1 else 2.8 * rows), layout="constrained")
    axes = list(figure.subplots(rows, columns, squeeze=False, sharex=share, sharey=share).flat)
    for ax in axes:
        ax.spines[["top", "right"]].set_visible(False)
    return figure, axes


def lines(ax: Axes, x: ArrayLike, series: Mapping[str, ArrayLike], marker: str = "", **settings: Any) -> None:
    """A series with a row for each seed is drawn as its median, in a band from quartile to quartile."""
    for (label, values), (colour, style) in zip(series.items(), STYLES, strict=False):
        low, middle, high = np.quantile(np.atleast_2d(values), [0.25, 0.5, 0.75], axis=0)
        ax.plot(x, middle, style, color=colour, label=label, marker=marker)
        ax.fill_between(x, low, high, color=colour, alpha=0.15, linewidth=0)
    ax.set(**settings)
    ax.title.set_fontsize(11)
    if len(series) > 1:
        ax.legend(frameon=False, fontsize=9)
