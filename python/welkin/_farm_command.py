"""welkin-farm: `welkin render` and `welkin batch` on a Dask cluster."""

import argparse
import logging
import re
import sys
import warnings
from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any

from ._options import OPTIONS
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
        how: dict[str, Any] = {"metavar": re.sub(r"\W.*", "", option.form.upper()) or "BOOL"}
        if option.repeats:
            how |= {"nargs": "+", "action": "extend"}
        if option.is_switch:
            how |= {"nargs": "?", "const": "true"}
        group.add_argument(
            *([f"-{option.letter}"] if option.letter else []),
            f"--{option.name}",
            default=argparse.SUPPRESS,
            required=option.name == "output",
            help=f"{option.form}. {option.help}".replace("%", "%%"),
            **how,
        )


def _parse(arguments: Sequence[str]) -> dict[str, Any]:
    parser = argparse.ArgumentParser(prog="welkin-farm", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    _add_options(commands.add_parser("render", help="draw a film", allow_abbrev=False))
    batch = commands.add_parser("batch", help="draw an image set", allow_abbrev=False)
    batch.add_argument("table", metavar="TABLE.csv")
    _add_options(batch)
    # argparse would take -33.9,151.2 for a flag, and welkin ignores the space.
    return vars(parser.parse_args([re.sub(r"^(?=-[\d.])", " ", word) for word in arguments]))


def _show_progress(done: int, to_do: int) -> None:
    print(f"\rwelkin: {done} of {to_do}", end="" if done < to_do else "\n", file=sys.stderr)


def _run(options: dict[str, Any]) -> None:
    import distributed

    from . import farm

    address, file, count = (options.pop(key) for key in ("scheduler", "scheduler_file", "workers"))
    if count is not None and count < 1:
        raise OptionError(f"--workers is {count}; expected 1 or more")
    with ExitStack() as stack:
        if address is None and file is None:
            address = stack.enter_context(
                distributed.LocalCluster(
                    n_workers=count,
                    threads_per_worker=1,
                    host="127.0.0.1",
                    dashboard_address="127.0.0.1:0",
                    silence_logs=logging.ERROR,
                )
            )
        client = stack.enter_context(distributed.Client(address, scheduler_file=file))
        options["progress"] = _show_progress if sys.stderr.isatty() else None
        if options.pop("command") == "render":
            farm.film(client, **options)
        else:
            farm.batch(client, folder=options.pop("output"), **options)


def main() -> int:
    options = _parse(sys.argv[1:])
    warnings.showwarning = lambda text, *_, **__: print(f"welkin: warning: {text}", file=sys.stderr)
    try:
        _run(options)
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
