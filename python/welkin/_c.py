"""Finds libwelkin-io and declares its calls. ctypes releases the GIL for each one."""

import ctypes
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from ctypes import POINTER, byref, c_bool, c_char_p, c_double, c_int, c_size_t, c_void_p
from pathlib import Path
from typing import Any

from . import _structs as s
from . import errors

ABI = "0.3"
FAILURES: dict[str, type[errors.Error]] = {
    "WK_ERR_ARGUMENT": errors.OptionError,
    "WK_ERR_INPUT": errors.InputError,
    "WK_ERR_OUTPUT": errors.OutputError,
    "WK_ERR_MEMORY": errors.OutOfMemoryError,
    "WK_ERR_DEVICE": errors.DeviceError,
}

Handle = c_void_p
_text, _out, _err = c_char_p, POINTER(c_void_p), POINTER(s.wk_error)
_image = POINTER(s.wk_image)

# The result, and then the arguments. An enum is an int.
PROTOTYPES: dict[str, tuple[Any, ...]] = {
    "wk_version": (_text,),
    "wk_option_at": (POINTER(s.wk_option), c_int),
    "wk_option_find": (c_int, _text, POINTER(POINTER(s.wk_option)), _err),
    "wk_scene_create": (c_int, _out, _err),
    "wk_scene_destroy": (None, Handle),
    "wk_scene_read": (c_int, Handle, _text, _err),
    "wk_scene_begin_overrides": (None, Handle),
    "wk_scene_set": (c_int, Handle, _text, _text, _err),
    "wk_scene_set_beside": (c_int, Handle, _text, _text, _text, _err),
    "wk_scene_set_yaml": (c_int, Handle, _text, _text, _text, _err),
    "wk_scene_get": (_text, Handle, _text, c_int),
    "wk_scene_add_volume": (c_int, Handle, Handle, _text, _err),
    "wk_scene_resolve": (c_int, Handle, _out, _err),
    "wk_scene_seek_video": (None, Handle, c_double),
    "wk_scene_film": (s.wk_film, Handle),
    "wk_scene_check_film": (c_int, Handle, _err),
    "wk_scene_check_output": (c_int, Handle, _text, _text, _err),
    "wk_scene_warning": (_text, Handle, c_int),
    "wk_scene_describe_json": (c_int, Handle, _out, _err),
    "wk_scene_export": (c_int, Handle, _text, _err),
    "wk_scene_grid_desc": (s.wk_grid_desc, Handle),
    "wk_scene_heights": (c_int, Handle, POINTER(s.wk_grid), Handle, _err),
    "wk_studio_create": (c_int, _out, _err),
    "wk_studio_destroy": (None, Handle),
    "wk_studio_load": (c_int, Handle, Handle, _err),
    "wk_studio_renderer": (c_int, Handle, _out, _err),
    "wk_render": (c_int, Handle, Handle, _err),
    "wk_renderer_image": (s.wk_image, Handle, c_int),
    "wk_renderer_camera": (s.wk_camera, Handle),
    "wk_renderer_stats": (Handle, Handle),
    "wk_renderer_sample_clouds": (c_int, Handle, Handle, POINTER(s.wk_grid_desc), _out, _err),
    "wk_stats_json": (c_int, Handle, c_double, _out, _err),
    "wk_sequence_create": (c_int, Handle, Handle, _out, _err),
    "wk_sequence_destroy": (None, Handle),
    "wk_sequence_draw": (c_int, Handle, c_double, _err),
    "wk_caption_create": (c_int, Handle, _out, _err),
    "wk_caption_destroy": (None, Handle),
    "wk_caption_add": (c_int, Handle, _image, _err),
    "wk_shoot_create": (c_int, Handle, _text, Handle, _out, _err),
    "wk_shoot_destroy": (None, Handle),
    "wk_shoot_frames": (POINTER(c_int), Handle, POINTER(c_int)),
    "wk_shoot_run": (c_int, Handle, s.wk_shoot_progress, Handle, _err),
    "wk_shoot_write_frame": (c_int, Handle, c_int, _err),
    "wk_shoot_draw_frame": (c_int, Handle, c_int, _image, _err),
    "wk_shoot_stats": (Handle, Handle),
    "wk_batch_create": (c_int, _text, _text, Handle, _out, _err),
    "wk_batch_destroy": (None, Handle),
    "wk_batch_count": (c_int, Handle),
    "wk_batch_draw": (c_int, Handle, c_int, POINTER(s.wk_batch_row), _err),
    "wk_volume_create": (c_int, POINTER(s.wk_volume_desc), _out, _err),
    "wk_volume_destroy": (None, Handle),
    "wk_volume_contents": (POINTER(s.wk_volume_desc), Handle),
    "wk_volume_open": (c_int, _text, Handle, _out, _err),
    "wk_volume_write": (c_int, _text, Handle, _err),
    "wk_image_write_view": (c_int, _text, _image, POINTER(s.wk_camera), _err),
    "wk_path_is_video": (c_bool, _text),
    "wk_video_write": (c_int, _text, POINTER(s.wk_video_desc), _err),
    "wk_file_write": (c_int, _text, Handle, c_size_t, _err),
    "wk_netcdf_lock": (None,),
    "wk_netcdf_unlock": (None,),
}


def _find() -> str:
    """The named library; else the package's own, that of a clone's build, or the system's."""
    name = f"libwelkin-io.so.{ABI}"
    here = Path(__file__).resolve().parent
    places = (here / "lib" / name, here.parent.parent / "build" / "lib" / name)
    found = next((str(path) for path in places if path.exists()), name)
    return os.environ.get("WELKIN_LIBRARY") or found


def _load() -> ctypes.CDLL:
    path = _find()
    try:
        library = ctypes.CDLL(path)
        for name, (result, *arguments) in PROTOTYPES.items():
            function = getattr(library, name)
            function.restype, function.argtypes = result, arguments
    except (OSError, AttributeError) as cause:
        raise ImportError(
            f"{path} cannot be loaded: {cause}; expected welkin {ABI} and the libraries that it "
            "needs, or its path in WELKIN_LIBRARY"
        ) from cause
    version = library.wk_version().decode()
    if not version.startswith(ABI + "."):
        raise ImportError(f"{path} is welkin {version}; expected {ABI}")
    return library


lib = _load()
_free = ctypes.CDLL(None).free
_free.restype, _free.argtypes = None, (c_void_p,)


def decode(text: bytes) -> str:
    return text.decode(errors="replace")


def encode(text: str | os.PathLike[str]) -> bytes:
    encoded = os.fsencode(text)
    if b"\0" in encoded:
        raise errors.OptionError(f"{encoded[:80]!r} holds a zero byte; expected text")
    return encoded


def call(function: Callable[..., int], *arguments: object) -> None:
    """Adds the last argument, a wk_error, and raises what it says."""
    error = s.wk_error()
    status = function(*arguments, byref(error))
    if status:
        raise list(FAILURES.values())[status - 1](decode(error.message))


def create(function: Callable[..., int], *arguments: object) -> Handle:
    """For a call that gives a pointer through its last argument but one."""
    handle = Handle()
    call(function, *arguments, byref(handle))
    return handle


def fetch_text(function: Callable[..., int], *arguments: object) -> str:
    text = create(function, *arguments)
    with owning(text, _free):
        return decode(ctypes.string_at(text))


@contextmanager
def owning(handle: Handle, destroy: Callable[[Handle], object]) -> Iterator[Handle]:
    try:
        yield handle
    finally:
        destroy(handle)
