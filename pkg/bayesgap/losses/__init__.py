"""Margin losses, and their calibration: H, ψ, s and c."""

from bayesgap.losses.calibration import Calibration, calibrate
from bayesgap.losses.catalogue import BUILT_IN, get_loss
from bayesgap.losses.loss import Loss, sign

__all__ = ["BUILT_IN", "Calibration", "Loss", "calibrate", "get_loss", "sign"]
