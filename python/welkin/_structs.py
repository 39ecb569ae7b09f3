"""The public headers' types, under their own names. tests/test_headers.py holds them to those."""

from ctypes import (
    CFUNCTYPE,
    POINTER,
    Structure,
    c_bool,
    c_char,
    c_char_p,
    c_double,
    c_float,
    c_int,
    c_void_p,
)


class wk_error(Structure):
    _fields_ = (("message", c_char * 512),)


class wk_option(Structure):
    _fields_ = (
        ("name", c_char_p),
        ("letter", c_char),
        ("form", c_char_p),
        ("help", c_char_p),
        ("default_value", c_char_p),
        ("words", POINTER(c_char_p)),
        ("word_count", c_int),
        ("max_repeats", c_int),
        ("is_switch", c_bool),
        ("reads_file", c_bool),
        ("writes_file", c_bool),
    )


class wk_image(Structure):
    _fields_ = (
        ("width", c_int),
        ("height", c_int),
        ("channels", c_int),
        ("is_float", c_bool),
        ("pixels", c_void_p),
    )


class wk_camera(Structure):
    _fields_ = (
        ("lat_deg", c_double),
        ("lon_deg", c_double),
        ("altitude_m", c_double),
        ("ground_m", c_double),
        ("heading_deg", c_double),
        ("pitch_deg", c_double),
        ("roll_deg", c_double),
        ("projection", c_int),
        ("fov_deg", c_double),
        ("extent_m", c_double),
        ("width", c_int),
        ("height", c_int),
        ("velocity_m_s", c_double * 3),
    )


class wk_film(Structure):
    _fields_ = (
        ("duration_s", c_double),
        ("fps", c_double),
        ("speed", c_double),
        ("frame_count", c_int),
        ("first_frame", c_int),
        ("last_frame", c_int),
        ("resumes", c_bool),
    )


class wk_grid(Structure):
    _fields_ = (
        ("anchor_lat_deg", c_double),
        ("anchor_lon_deg", c_double),
        ("x_m", c_double),
        ("y_m", c_double),
        ("cell_m", c_double),
        ("columns", c_int),
        ("rows", c_int),
    )


class wk_grid_desc(Structure):
    _fields_ = (("extent_m", c_double), ("cell_m", c_double), ("level_m", c_double))


class wk_volume_desc(Structure):
    _fields_ = (
        ("size", c_int * 3),
        ("corner_m", c_double * 3),
        ("cell_m", c_double * 3),
        ("levels_m", POINTER(c_double)),
        ("extinction_per_m", POINTER(c_float)),
        ("radius_um", c_double),
        ("has_place", c_bool),
        ("lat_deg", c_double),
        ("lon_deg", c_double),
        ("turn_deg", c_double),
    )


class wk_batch_row(Structure):
    _fields_ = (
        ("number", c_int),
        ("name", c_char_p),
        ("was_kept", c_bool),
        ("scene", c_void_p),
    )


wk_shoot_progress = CFUNCTYPE(c_bool, c_void_p, c_int, c_int)
video_draw = CFUNCTYPE(c_int, c_void_p, c_int, POINTER(wk_image), POINTER(wk_error))


class wk_video_desc(Structure):
    _fields_ = (
        ("width", c_int),
        ("height", c_int),
        ("frame_count", c_int),
        ("fps", c_double),
        ("draw", video_draw),
        ("user", c_void_p),
    )
