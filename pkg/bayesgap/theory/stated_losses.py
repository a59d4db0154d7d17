"""The losses that the notes work with, which are those that Remark 8 gives a c for."""

from bayesgap.losses import BUILT_IN

STATED_LOSSES = tuple(loss for loss in BUILT_IN.values() if loss.stated_c is not None)
