"""A plot that shows itself in a notebook."""

from __future__ import annotations

import csv
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _engine
from ._arguments import PathLike, write_whole


class Plot:
    """A plot from `Store.plot`. As the last value of a notebook's cell, it shows itself."""

    title: str
    caption: str
    """What is shown, in sentences, with any warnings."""

    def __init__(self, drawing: _engine.Drawing) -> None:
        self._drawing, self.title, self.caption = drawing, drawing.title, drawing.caption

    def __repr__(self) -> str:
        return f"<Plot: {self.title}>"

    def _repr_svg_(self) -> str:
        return self._drawing.encoded_for(Path("plot.svg")).decode()

    @property
    def data(self) -> dict[str, NDArray[Any]]:
        """The plotted points, as columns for `pandas.DataFrame`. They are those of its .csv file.

        >>> import coldheap
        >>> data = coldheap.run("fibonacci", 30).plot("ratio").data
        >>> list(data), data["x"][data["series"] == "a(n)/n"]
        (['panel', 'series', 'x', 'y'], array([ 4., 10., 14., 20., 24., 30.]))
        """
        names, *rows = csv.reader(self._drawing.encoded_for(Path("plot.csv")).decode().splitlines())
        # The cells of a picture of heaps are whole numbers. An upright line has no y.
        types = [np.int64, np.str_, np.float64, np.float64] if "series" in names else [np.int64] * 3
        return {
            name: np.array([row[place] or "nan" for row in rows], np.str_).astype(kind)
            for place, (name, kind) in enumerate(zip(names, types, strict=True))
        }

    def save(self, path: PathLike) -> None:
        """Writes the plot as .svg, .pdf or .png, or its points as .csv: whole, or not at all.

        >>> import coldheap
        >>> coldheap.run("fibonacci", 10**5).plot("ratio").save("sawtooth.pdf")
        >>> Path("sawtooth.pdf").read_bytes()[:4]
        b'%PDF'
        """
        write_whole(path, self._drawing.encoded_for(Path(path)))
