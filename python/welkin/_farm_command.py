"""welkin-farm: `welkin render` and `welkin batch` on a Dask cluster."""

import argparse
import logging
import re
import signal
import sys
import warnings
from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any

from ._options import OPTIONS, find
from ._studio import Studio
from ._worker import ISAS
from .errors import Error, OptionError


def _add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("scene", nargs="?", metavar="SCENE.yaml")
    cluster = parser.add_argument_group("the cluster")
    where = cluster.add_mutually_exclusive_group()
    where.add_argument("--scheduler", metavar="ADDRESS", help="A running Dask scheduler.")
    where.add_argument("--scheduler-file", metavar="FILE", help="Or the file that it wrote.")
    where.add_argument(
        "--workers", type=int, metavar="N", help="Or processes here; by default one for each core."
    )
    cluster.add_argument("--isa", choices=ISAS, help="By default the widest that all workers have.")
    group = parser.add_argument_group("the scene")
    for option in OPTIONS:
        how: dict[str, Any] = {"metavar": "VALUE"}
        if option.repeats:
            how |= {"nargs": "+", "action": "extend"}
        if option.is_switch:
            how |= {"nargs": "?", "const": "true"}
        group.add_argument(
            *([f"-{option.letter}"] if option.letter else []),
            f"--{option.name}",
            required=option.name == "output",
            help=f"{option.form}. {option.help}".replace("%", "%%"),
            **how,
        )


def _parse(arguments: Sequence[str]) -> dict[str, Any]:
    parser = argparse.ArgumentParser(prog="welkin-farm", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    for name, summary, usage in (
        ("render", "draw a film", "[SCENE.yaml] [options] -o OUT"),
        ("batch", "draw an image set", "TABLE.csv [SCENE.yaml] [options] -o DIR"),
    ):
        command = commands.add_parser(
            name, help=summary, usage=f"%(prog)s {usage}", allow_abbrev=False
        )
        if name == "batch":
            command.add_argument("table", metavar="TABLE.csv")
        _add_options(command)
    # argparse would take -33.9,151.2 for a flag, and welkin ignores the space.
    words = [re.sub(r"^(?=-[\d.])", " ", word) for word in arguments]
    for flag in parser.parse_known_args(words)[1]:
        if flag.startswith("--"):
            find(flag[2:].split("=")[0])  # fails, with the nearest option
    return vars(parser.parse_args(words))


def _start_cluster(workers: int | None) -> Any:
    from distributed import LocalCluster

    if workers is not None and workers < 1:
        raise OptionError(f"--workers is {workers}; expected 1 or more")
    # Workers inherit this, and so leave Ctrl-C to the command.
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        return LocalCluster(
            n_workers=workers,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            silence_logs=logging.ERROR,
        )
    finally:
        signal.signal(signal.SIGINT, handler)


def _show_progress(done: int, to_do: int) -> None:
    print(f"\rwelkin: {done} of {to_do}", end="" if done < to_do else "\n", file=sys.stderr)


def _run(arguments: dict[str, Any]) -> None:
    given = {option.keyword: arguments.get(option.name.replace("-", "_")) for option in OPTIONS}
    options = {keyword: value for keyword, value in given.items() if value is not None}
    scene = arguments["scene"]
    Studio(scene, **options).close()  # so that a bad value fails before a cluster starts

    from distributed import Client, KilledWorker

    from . import farm

    output = options.pop("output")
    options |= {
        "isa": arguments["isa"],
        "progress": _show_progress if sys.stderr.isatty() else None,
    }
    with ExitStack() as stack:
        address, file = arguments["scheduler"], arguments["scheduler_file"]
        if address is None and file is None:
            address = stack.enter_context(_start_cluster(arguments["workers"]))
        client = stack.enter_context(Client(address, scheduler_file=file))
        try:
            if arguments["command"] == "render":
                farm.film(client, output, scene, **options)
            else:
                farm.batch(client, arguments["table"], output, scene, **options)
        except KilledWorker as cause:
            raise Error("several workers died over one task; they may lack memory") from cause


def main() -> int:
    warnings.showwarning = lambda text, *_, **__: print(f"welkin: warning: {text}", file=sys.stderr)
    try:
        _run(_parse(sys.argv[1:]))
    except KeyboardInterrupt:
        return 130
    except ModuleNotFoundError as error:
        print(f"welkin: {error}; expected Dask, from pip install distributed", file=sys.stderr)
        return 1
    except (Error, OSError) as error:
        for line in str(error).splitlines():
            print(f"welkin: {line}", file=sys.stderr)
        return 2 if isinstance(error, OptionError) else 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
