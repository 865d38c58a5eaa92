"""Draws the ratios in the table that `./dev bench` prints: chart.py < docs/performance.md > docs/performance.svg."""

import html
import math
import re
import sys

COLOURS = {"RLtools": "#2f6fde", "rejax": "#1f9d6b", "SBX": "#8a5cd0", "Stable-Baselines3": "#d9730d"}
PEERS = "|".join(COLOURS)
ROW = re.compile(rf"\| (?P<work>[^|]+) \|[^|]+\|[^|]+\| (?P<peer>{PEERS}).* \| (?P<ratio>[\d.]+)x \| [^|]+ \|$")
LEFT, DECADE, LINE, TOP = 350, 130, 24, 48


def x_of(ratio: float) -> float:
    return LEFT + DECADE * math.log10(max(ratio, 1))


def text(x: float, y: float, anchor: str, content: str) -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{html.escape(content)}</text>'


def main() -> None:
    rows = [found for line in sys.stdin if (found := ROW.match(line.strip()))]
    if not rows:
        sys.exit("The input has no table from ./dev bench.")
    width, bottom = LEFT + 3 * DECADE + 110, TOP + LINE * len(rows)
    font = 'font-family="sans-serif" font-size="13"'
    print(f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {bottom + 30}" {font}>')
    print('<rect width="100%" height="100%" fill="#fff"/>')
    print(text(width / 2, 26, "middle", "How many times as fast rlcore is (logarithmic)"))
    for ratio in (1, 10, 100, 1000):
        print(
            f'<path d="M{x_of(ratio):.0f} {TOP - 4}V{bottom}" stroke="#ddd"/>',
            text(x_of(ratio), bottom + 18, "middle", f"{ratio}x"),
        )
    for index, row in enumerate(rows):
        y, end = TOP + LINE * index, x_of(float(row["ratio"]))
        print(text(LEFT - 8, y + 14, "end", f"{row['work'].replace('`', '')}, against {row['peer']}"))
        print(f'<rect x="{LEFT}" y="{y + 1}" width="{end - LEFT:.0f}" height="18" fill="{COLOURS[row["peer"]]}"/>')
        print(text(end + 6, y + 14, "start", f"{row['ratio']}x"))
    print("</svg>")


if __name__ == "__main__":
    main()
