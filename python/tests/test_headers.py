"""What the package declares is what the headers do."""

import ctypes
import re
import subprocess

import pytest
from conftest import ROOT

from welkin import _c, _structs

TEXT = "".join(path.read_text() for path in (ROOT / "include/welkin").glob("*.h"))
HEADERS = re.sub(r"/\*.*?\*/", "", TEXT, flags=re.DOTALL)
ENUMS = set(re.findall(r"typedef enum (\w+)", HEADERS))
STRUCTS = {name: value for name, value in vars(_structs).items() if hasattr(value, "_fields_")}
SCALARS = {
    "void": None,
    "bool": ctypes.c_bool,
    "char": ctypes.c_char,
    "int": ctypes.c_int,
    "size_t": ctypes.c_size_t,
    "float": ctypes.c_float,
    "double": ctypes.c_double,
    "wk_shoot_progress": _structs.wk_shoot_progress,
    **dict.fromkeys(ENUMS, ctypes.c_int),
    **STRUCTS,
}


def fits(declared, c_type):
    """Any pointer may be declared as a bare address."""
    base, *stars = re.findall(r"\w+|\*", c_type.replace("const", ""))
    if not stars:
        return declared is SCALARS[base]
    if declared is ctypes.c_void_p:
        return True
    if declared is ctypes.c_char_p:
        return (base, stars) == ("char", ["*"])
    return hasattr(declared, "contents") and fits(declared._type_, base + "*" * (len(stars) - 1))


def check_call(pattern, declared):
    result, arguments = re.search(pattern + r"\(([^)]*)\);", HEADERS).groups()
    named = [] if arguments == "void" else arguments.split(",")
    c_types = [result, *(re.sub(r"\w+$", "", argument) for argument in named)]
    assert len(declared) == len(c_types)
    for ours, theirs in zip(declared, c_types):
        assert fits(ours, theirs), f"{ours} stands for {theirs}"


@pytest.mark.parametrize("name", _c.PROTOTYPES)
def test_prototypes(name):
    check_call(rf"WK_API ([\w\s*]+?)\b{name}", _c.PROTOTYPES[name])


def test_callbacks():
    for name, ours in (
        ("wk_shoot_progress", _structs.wk_shoot_progress),
        ("draw", _structs.video_draw),
    ):
        check_call(rf"(\w+) \(\*{name}\)", (ours._restype_, *ours._argtypes_))


@pytest.mark.parametrize("name", STRUCTS)
def test_fields(name):
    body = re.search(rf"typedef struct {name} {{(.*?)}} {name};", HEADERS, re.DOTALL)[1]
    body = re.sub(r"\w+ \(\*(\w+)\)\(.*?\)", r"void *\1", body)
    theirs = []
    for line in re.sub(r"\[\d+\]", "", body).split(";")[:-1]:
        c_type, names = re.fullmatch(r"\s*(.*?)(\w+(?:, \w+)*)", line).groups()
        theirs += [(field, c_type) for field in names.split(", ")]
    fields = STRUCTS[name]._fields_
    assert [field for field, _ in fields] == [field for field, _ in theirs]
    for (field, ours), (_, c_type) in zip(fields, theirs):
        ours = ours._type_ if issubclass(ours, ctypes.Array) else ours
        assert ours is _structs.video_draw or fits(ours, c_type), field


def test_layouts_and_statuses():
    facts = [f"{name} == {number}" for number, name in enumerate(_c.FAILURES, 1)]
    for name, struct in STRUCTS.items():
        facts.append(f"sizeof({name}) == {ctypes.sizeof(struct)}")
        for field, _ in struct._fields_:
            place = getattr(struct, field)
            facts.append(f"offsetof({name}, {field}) == {place.offset}")
            facts.append(f"sizeof((({name} *)0)->{field}) == {place.size}")
    source = "#include <welkin/io.h>\n" + "".join(f'_Static_assert({f}, "{f}");\n' for f in facts)
    compiler = ["cc", "-fsyntax-only", "-xc", f"-I{ROOT}/include", "-"]
    subprocess.run(compiler, input=source, text=True, check=True)
    assert set(re.findall(r"WK_ERR_\w+", HEADERS)) == set(_c.FAILURES)


def test_version():
    assert f'#define WK_VERSION "{_c.ABI}.' in HEADERS
