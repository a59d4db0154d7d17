"""The `bayesgap` command. Each subcommand imports what it needs, so that --help answers at once."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from bayesgap.cli import launch
from bayesgap.cli.messages import explained
from bayesgap.study.process import ONE_THREAD


def main(arguments: Sequence[str] | None = None) -> None:
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    os.environ.update(ONE_THREAD)
    with explained():
        if arguments[:1] == ["run"] and not {"-h", "--help"} & set(arguments):
            launch.run(arguments[1:])
        given = _parser().parse_args(arguments)
        print(given.action(given))


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="bayesgap", description="Measure how fast classifiers approach the Bayes risk."
    )
    parser.add_argument("--version", action="version", version=f"bayesgap {version('bayesgap')}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    init = commands.add_parser("init", help="write a small study to start from")
    init.add_argument("folder", metavar="DIR", type=Path)
    init.set_defaults(action=lambda given: launch.init(given.folder))

    run = commands.add_parser(
        "run",
        help="run the study in this folder",
        description="Run the study in this folder. Other arguments go to Snakemake, such as "
        "--dry-run, --force or --profile.",
    )
    run.add_argument("stage", nargs="?", help="generate, fit, evaluate, aggregate, figures, report")
    run.add_argument("--cores", "-c", help="how many to use (default: all)")
    run.add_argument("--configfile", metavar="FILE", help="the study (default: config.yaml)")

    calibrate = commands.add_parser("calibrate", help="is a loss calibrated, and with what s and c?")
    calibrate.add_argument("loss", help='a name, a formula such as "max(0, 1 - z)**2", or module:f')
    calibrate.add_argument("--plot", metavar="FILE", type=Path, help="draw psi, as .png or .pdf")
    calibrate.set_defaults(action=_calibrate)

    describe = commands.add_parser("describe", help="show how a data file is read")
    describe.add_argument("file", type=Path)
    describe.add_argument("--label", help="the label's column (default: the last)")
    describe.set_defaults(action=_describe)

    replay = commands.add_parser("replay", help="rebuild one replicate, and print its numbers")
    replay.add_argument("study", help="a study's folder, its name, or its config file")
    replay.add_argument("experiment")
    replay.add_argument("classifier")
    replay.add_argument("n", type=int)
    replay.add_argument("replicate", type=int, help="counted from 0")
    replay.set_defaults(action=_replay)
    return parser


def _calibrate(given: argparse.Namespace) -> str:
    from bayesgap.losses import calibrate
    from bayesgap.study import plugins

    named = plugins.is_reference(given.loss)
    found = calibrate(plugins.load(given.loss, Path.cwd()) if named else given.loss)
    if given.plot:
        from bayesgap.figures.psi import draw_psi

        draw_psi(found, given.plot)
    return found.summary()


def _describe(given: argparse.Namespace) -> str:
    from bayesgap.distributions import read_table

    return read_table(given.file, label=given.label).summary()


def _replay(given: argparse.Namespace) -> str:
    from bayesgap.study.replay import replay

    return str(replay(given.study, given.experiment, given.classifier, given.n, given.replicate))
