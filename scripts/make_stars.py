"""Write the table of the stars that the eye can see, from the npm package d3-celestial.

npm install d3-celestial@0.7.35
python3 scripts/make_stars.py node_modules/d3-celestial > src/sky/stars.inc
"""

import json
import sys
from pathlib import Path
from typing import NamedTuple

STARS_PER_LINE = 4
SUN_COLOUR_INDEX = 0.65

CREDIT = """\
Written by scripts/make_stars.py. Each star is right ascension and declination (J2000) in
hundredths of a degree, then visual magnitude and B-V colour index in hundredths.

From XHIP, An Extended Hipparcos Compilation (Anderson and Francis 2012; ESA's Hipparcos mission),
as converted for d3-celestial, whose licence follows.
"""


class Star(NamedTuple):
    right_ascension_deg: float
    declination_deg: float
    magnitude: float
    colour_index: float


def read_stars(path: Path) -> list[Star]:
    stars = []
    for feature in json.loads(path.read_text())["features"]:
        right_ascension_deg, declination_deg = feature["geometry"]["coordinates"]
        facts = feature["properties"]
        colour_index = float(facts["bv"] or SUN_COLOUR_INDEX)
        stars.append(
            Star(right_ascension_deg, declination_deg, facts["mag"], colour_index)
        )
    return sorted(stars, key=lambda star: star.magnitude)


def entry(star: Star) -> str:
    return "{" + ",".join(str(round(100 * value)) for value in star) + "},"


def main() -> None:
    package = Path(sys.argv[1])
    print(f"/* {CREDIT}\n{(package / 'LICENSE').read_text().strip()} */")
    stars = read_stars(package / "data" / "stars.6.json")
    for first in range(0, len(stars), STARS_PER_LINE):
        print("".join(entry(star) for star in stars[first : first + STARS_PER_LINE]))


if __name__ == "__main__":
    main()
