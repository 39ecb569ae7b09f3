"""Films and image sets on Dask's distributed scheduler. See docs/farms.md."""

import itertools
import os
import pickle
import threading
import uuid
from collections import deque
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import closing
from typing import Any, TypeVar

from distributed import Client, as_completed

from . import _c, _worker
from ._batch import BatchPlan, Row, Table, conclude
from ._c import lib
from ._picture import Array, FilePath, view_image
from ._recipe import Recipe
from ._stage import Stage, frames_of, run_stoppably, warn, warnings_of
from ._structs import video_draw, wk_video_desc
from ._worker import ISAS, Job, Machine
from .errors import DeviceError, OptionError

__all__ = ["batch", "film"]

Progress = Callable[[int, int], None]
Result = TypeVar("Result")

# Frames in a row share their meterings and their data, but a lost task loses all of its frames.
MOST_IN_A_TASK = 24
TASKS_A_THREAD = 4


def _recipe(scene: FilePath | None, options: Mapping[str, Any], output: FilePath) -> Recipe:
    """Dask counts one thread for a task, and GPUs would differ from one another."""
    if options.get("stats"):
        raise OptionError("a farm writes no stats; Dask's dashboard shows where its time goes")
    recipe = Recipe(scene, folder=os.path.join(os.getcwd(), ""))
    return recipe.plus({"threads": 1, "device": "cpu"}).plus({**options, "output": output})


def _common_machine(client: Client, isa: str | None) -> Machine:
    if isa is not None and isa not in ISAS:
        raise OptionError(f"isa is {isa}; expected one of {', '.join(ISAS)}")
    # A task, unlike a call on all workers, makes an adaptive cluster start one.
    machines = [client.submit(_worker.machine, pure=False).result()]
    machines += client.run(_worker.machine, on_error="ignore").values()
    kinds = sorted({f"{machine.version} on {machine.processor}" for machine in machines})
    if len(kinds) > 1:
        raise DeviceError(f"the workers have welkin {' and '.join(kinds)}; expected one kind")
    narrowest = min((machine.isa for machine in machines), key=ISAS.index)
    return Machine(lib.wk_version().decode(), machines[0].processor, isa or narrowest)


def _spread(
    client: Client,
    job: Job,
    task: Callable[[Job, Sequence[int]], list[Result]],
    items: Sequence[int],
    progress: Progress | None,
    in_order: bool = False,
) -> Generator[Result, None, None]:
    """In order, only a few tasks run ahead, since their results wait in memory."""
    threads = max(sum(client.nthreads().values()), 1)
    size = min(-(-len(items) // (TASKS_A_THREAD * threads)), MOST_IN_A_TASK)
    # Unlike scattered data, the result of a task is made again if its worker is lost.
    shared = client.submit(pickle.loads, pickle.dumps(job), key=f"welkin-job-{job.token}")
    submitted = (
        client.submit(task, shared, items[i : i + size], pure=False, priority=-i)
        for i in range(0, len(items), size)
    )
    futures = deque(itertools.islice(submitted, 2 * threads) if in_order else submitted)

    def one_by_one() -> Iterator[Any]:
        while futures:
            yield futures[0]
            futures.popleft()
            ahead = 2 * max(sum(client.nthreads().values()), 1)
            futures.extend(itertools.islice(submitted, max(ahead - len(futures), 0)))

    done = 0
    try:
        for future in one_by_one() if in_order else as_completed(futures):
            results = future.result()
            done += len(results)
            if progress:
                progress(done, len(items))
            yield from results
    finally:
        client.cancel([shared, *futures])
        client.run(_worker.release, job.token, on_error="ignore")


def _encode(path: bytes, pictures: Iterator[Array], desc: wk_video_desc) -> None:
    failures: list[BaseException] = []
    in_hand: deque[Array] = deque(maxlen=1)

    def run(stop: threading.Event) -> None:
        def draw(user: object, frame: int, image: Any, error: object) -> bool:
            try:
                in_hand.append(next(pictures))
                image[0] = view_image(in_hand[0])
            except BaseException as failure:  # noqa: BLE001
                failures.append(failure)
            return bool(failures) or stop.is_set()

        desc.draw = video_draw(draw)
        _c.call(lib.wk_video_write, path, desc)

    try:
        run_stoppably(run)
    finally:
        if failures:
            raise failures[0] from None


def film(
    client: Client,
    output: FilePath,
    scene: FilePath | None = None,
    *,
    isa: str | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> list[int]:
    """As `welkin.write` for numbered frames or a video. Gives the numbers of the frames it drew.

    Args:
        isa: The instruction set for all workers; by default the widest that they all have.
        progress: Called with the number of frames done, and of those to do.
    """
    recipe = _recipe(scene, options, output)
    with Stage() as stage:
        loaded = stage.load(recipe)
        with stage.shoot() as shoot:
            frames = frames_of(shoot)
        warn(warnings_of(loaded))
        camera, fps = stage.describe()["camera"], lib.wk_scene_film(loaded).fps
    if frames is None:
        raise OptionError(f"{output} is a still; expected a video, or a name like f%04d.png")
    if not frames:
        return []
    job = Job(uuid.uuid4().hex, _common_machine(client, isa), recipe.plus({"resume": False}))
    if not lib.wk_path_is_video(_c.encode(output)):
        return sorted(_spread(client, job, _worker.write_frames, frames, progress))
    desc = wk_video_desc(camera["width"], camera["height"], len(frames), fps)
    with closing(_spread(client, job, _worker.draw_frames, frames, progress, True)) as pictures:
        _encode(recipe.locate(output), pictures, desc)
    return frames


def batch(
    client: Client,
    table: Table,
    folder: FilePath,
    scene: FilePath | None = None,
    *,
    isa: str | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> list[Row]:
    """As `welkin.batch`. `isa` and `progress` are as for a film."""
    plan = BatchPlan.of(table, _recipe(scene, options, folder))
    with plan.open() as handle:
        indices = range(lib.wk_batch_count(handle))
    job = Job(uuid.uuid4().hex, _common_machine(client, isa), plan)
    return conclude(_spread(client, job, _worker.draw_rows, indices, progress))
