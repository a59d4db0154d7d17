"""A canvas that remembers the formulas it has set, which recur from figure to figure."""

from functools import lru_cache
from typing import Any

from matplotlib.backends.backend_agg import FigureCanvasAgg, RendererAgg
from matplotlib.font_manager import FontProperties


class Canvas(FigureCanvasAgg):
    """Matplotlib's own starts afresh whenever a figure is resized."""

    def get_renderer(self) -> RendererAgg:
        renderer = super().get_renderer()
        renderer.mathtext_parser = _PARSER
        return renderer


class _Parser:
    def __init__(self) -> None:
        self._parse = lru_cache(1024)(RendererAgg(1, 1, 72).mathtext_parser.parse)

    def parse(
        self, formula: str, dpi: float, font: FontProperties, antialiased: bool = True
    ) -> Any:
        # A copy, since a text changes its font in place.
        return self._parse(formula, dpi, font.copy(), antialiased=antialiased)


_PARSER: Any = _Parser()
