"""Tables in, pictures out. Each module here that defines `plots` is one kind of figure."""

from bayesgap.figures.drawing import draw_all

__all__ = ["draw_all"]
