"""The tasks that a farm's workers run. A thread keeps its scene loaded from one to the next."""

import json
import os
import platform
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import NamedTuple

from . import _c
from ._batch import BatchPlan, Row, draw_row
from ._c import Handle, lib
from ._picture import Array, copy_image
from ._recipe import Recipe
from ._stage import Stage
from ._structs import wk_image
from .errors import DeviceError

ISAS = ("baseline", "avx2", "avx512")


class Machine(NamedTuple):
    """What a picture's bytes depend on, besides its scene."""

    version: str
    processor: str
    isa: str


@dataclass(frozen=True)
class Job:
    token: str
    machine: Machine
    work: Recipe | BatchPlan


class Session(NamedTuple):
    token: str
    handle: Handle
    resources: ExitStack


_sessions: dict[int, Session] = {}
_former_isas: dict[str, str] = {}  # by the token of the job that capped it
_lock = threading.Lock()


def machine() -> Machine:
    with Stage() as stage:
        stage.load(Recipe(None).plus({"device": "cpu", "threads": 1}))
        stats = _c.fetch_text(lib.wk_stats_json, lib.wk_renderer_stats(stage.renderer()), 0.0)
    return Machine(lib.wk_version().decode(), platform.machine(), json.loads(stats)["isa"])


def _conform(job: Job) -> None:
    """Caps this process's instruction set, as rounding differs from one to another."""
    own, wanted = machine(), job.machine
    if ISAS.index(own.isa) > ISAS.index(wanted.isa):
        _former_isas[job.token], os.environ["WELKIN_ISA"] = own.isa, wanted.isa
        own = machine()
    if own != wanted:
        raise DeviceError(
            f"a worker on {platform.node()} has welkin {' '.join(own)}; expected "
            f"{' '.join(wanted)} like the others, or an isa that all of them have"
        )


def _open(job: Job) -> Session:
    with ExitStack() as resources:
        if isinstance(job.work, BatchPlan):
            handle = resources.enter_context(job.work.open())
        else:
            stage = resources.enter_context(Stage())
            stage.load(job.work)
            handle = resources.enter_context(stage.shoot())
        kept = resources.pop_all()
    return Session(job.token, handle, kept)


@contextmanager
def _session(job: Job) -> Iterator[Handle]:
    """Takes the thread's session out while it is in use, so that release cannot close it."""
    thread = threading.get_ident()
    with _lock:
        session = _sessions.pop(thread, None)
        if session is None or session.token != job.token:
            _conform(job)
    if session and session.token != job.token:
        session.resources.close()
        session = None
    session = session or _open(job)
    try:
        yield session.handle
    finally:
        with _lock:
            _sessions[thread] = session


def release(token: str) -> None:
    with _lock:
        for thread in [t for t, session in _sessions.items() if session.token == token]:
            _sessions.pop(thread).resources.close()
        if token in _former_isas:
            os.environ["WELKIN_ISA"] = _former_isas.pop(token)


def write_frames(job: Job, frames: Sequence[int]) -> list[int]:
    with _session(job) as shoot:
        for frame in frames:
            _c.call(lib.wk_shoot_write_frame, shoot, frame)
    return list(frames)


def draw_frames(job: Job, frames: Sequence[int]) -> list[Array]:
    pictures, image = [], wk_image()
    with _session(job) as shoot:
        for frame in frames:
            _c.call(lib.wk_shoot_draw_frame, shoot, frame, image)
            pictures.append(copy_image(image))
    return pictures


def draw_rows(job: Job, indices: Sequence[int]) -> list[Row]:
    with _session(job) as handle:
        return [draw_row(handle, index) for index in indices]
