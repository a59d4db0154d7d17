import pandas as pd
import pytest
from matplotlib.colors import rgb_to_hsv, to_rgb

from bayesgap.classifiers import FAMILIES
from bayesgap.figures.kit import style_of, styles_of
from bayesgap.figures.kit.cells import labelled
from bayesgap.losses import BUILT_IN


def test_every_family_has_its_own_marker_whatever_the_loss():
    markers = {family: {style_of(loss, family).marker for loss in BUILT_IN} for family in FAMILIES}
    assert all(len(own) == 1 for own in markers.values())
    assert len(set().union(*markers.values())) == len(FAMILIES)


def test_every_loss_that_can_be_fitted_has_its_own_colour():
    losses = [name for name, loss in BUILT_IN.items() if loss.convex]
    assert len({style_of(loss).color for loss in [*losses, "zero-one"]}) == len(losses) + 1


def test_the_notes_losses_differ_without_colour():
    losses = ("exponential", "logistic", "hinge", "zero-one")
    assert len({style_of(loss).fill for loss in losses}) == 4


def test_twenty_classifiers_of_one_loss_and_family_differ_but_keep_its_hue_and_marker():
    rows = pd.DataFrame({"classifier": range(20), "loss": "hinge", "family": "stumps"})
    styles, own = list(styles_of(rows).values()), style_of("hinge", "stumps")
    assert len({style.color for style in styles}) == 20
    assert len({style.dashes for style in styles[:6]}) == 6
    assert {(style.fill, style.marker) for style in styles} == {(own.fill, own.marker)}
    hues = [rgb_to_hsv(to_rgb(style.color))[0] for style in styles]
    assert hues == pytest.approx([rgb_to_hsv(to_rgb(own.color))[0]] * 20, abs=0.01)


def test_one_name_for_two_things_gets_two_entries_in_the_legend():
    rows = pd.DataFrame(
        {
            "experiment": ["a", "b"],
            "classifier": "mine",
            "loss": ["hinge", "logistic"],
            "family": "linear",
        }
    )
    assert labelled(rows)[1] == {"mine in a": style_of("hinge"), "mine in b": style_of("logistic")}


def test_a_classifier_is_not_shaded_for_its_likeness_to_those_of_other_experiments():
    rows = pd.DataFrame({"experiment": list("abc"), "classifier": list("xyz")})
    styles = styles_of(rows.assign(loss="hinge", family="linear")).values()
    assert {style.color for style in styles} == {style_of("hinge").color}
