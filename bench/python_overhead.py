"""What Python adds to a render: the share of its time that is not spent in the library's calls.

Usage: python3 bench/python_overhead.py [WIDTHxHEIGHT [WEATHER]]
"""

import sys
import time

import welkin
from welkin import _c

size, weather = (sys.argv[1:] + ["1280x720", "fair"][len(sys.argv) - 1 :])[:2]
spent_s = dict.fromkeys(_c.PROTOTYPES, 0.0)


def timed(name, function):
    def call(*arguments):
        start_s = time.process_time()
        result = function(*arguments)
        spent_s[name] += time.process_time() - start_s
        return result

    return call


for name in spent_s:
    setattr(_c.lib, name, timed(name, getattr(_c.lib, name)))

start_s = time.process_time()
welkin.render(size=size, weather=weather, passes=["color", "depth"])
total_s = time.process_time() - start_s

# A C program makes these calls too. All else counts against Python, even the description.
needed = "studio_load studio_renderer scene_resolve render studio_destroy"
needed_s = sum(spent_s["wk_" + name] for name in needed.split())
added_s = total_s - needed_s
print(
    f"{needed_s:.3f} CPU s in C, and {1e3 * added_s:.1f} ms more: {added_s / needed_s:.2%}"
)
