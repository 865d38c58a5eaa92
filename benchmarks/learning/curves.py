"""Draws the curves that `./dev scores pong` and `./dev scores minatar` print: curves.py < OUTPUT > docs/curves.svg."""

import re
import sys

from minatar_games import PUBLISHED_DQN

ROW = re.compile(r"\| (\w+) \| (\d+) \| ([\d.]+) \| (-?[\d.]+) \|$")
MARKS = {"pong": (18, "mark"), **{game: (score, "DQN") for game, score in PUBLISHED_DQN.items()}}
ACROSS, PANEL_WIDTH, PANEL_HEIGHT = 3, 280, 190
LEFT, TOP, WIDTH, HEIGHT = 44, 32, 216, 124

Point = tuple[float, float, float]  # steps, minutes, return


def text(x: float, y: float, anchor: str, content: str) -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{content}</text>'


def draw_panel(game: str, curve: list[Point]) -> None:
    mark, source = MARKS[game]
    steps, _, last = curve[-1]
    returns = [point[2] for point in curve]
    low, high = min(0, *returns), max(mark, *returns)

    def y_of(value: float) -> float:
        return TOP + HEIGHT * (high - value) / (high - low)

    points = " ".join(f"{LEFT + WIDTH * at / steps:.0f},{y_of(value):.0f}" for at, _, value in curve)
    print(text(LEFT + WIDTH / 2, TOP - 12, "middle", f"{game.replace('_', ' ').title()}: {last:g}"))
    print(f'<path d="M{LEFT} {TOP}v{HEIGHT}h{WIDTH}" fill="none" stroke="#999"/>')
    print(f'<path d="M{LEFT} {y_of(mark):.0f}h{WIDTH}" stroke="#d9730d" stroke-dasharray="4"/>')
    print(text(LEFT + 4, y_of(mark) - 4, "start", f"{source} {mark}"))
    print(f'<polyline points="{points}" fill="none" stroke="#2f6fde" stroke-width="2"/>')
    for value in (low, high):
        print(text(LEFT - 5, y_of(value) + 4, "end", f"{value:.0f}"))
    print(text(LEFT + WIDTH, TOP + HEIGHT + 16, "end", f"{steps / 1e6:.1f}M steps"))


def main() -> None:
    curves: dict[str, list[Point]] = {}
    for line in sys.stdin:
        if (row := ROW.match(line.strip())) and row[1] in MARKS:
            curves.setdefault(row[1], []).append((float(row[2]), float(row[3]), float(row[4])))
    if not curves:
        sys.exit("The input has no curve from ./dev scores pong or minatar.")
    size = f"{ACROSS * PANEL_WIDTH} {((len(curves) - 1) // ACROSS + 1) * PANEL_HEIGHT}"
    print(f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {size}" font-family="sans-serif" font-size="12">')
    print('<rect width="100%" height="100%" fill="#fff"/>')
    for index, (game, curve) in enumerate(curves.items()):
        print(f'<g transform="translate({index % ACROSS * PANEL_WIDTH} {index // ACROSS * PANEL_HEIGHT})">')
        draw_panel(game, curve)
        print("</g>")
    print("</svg>")


if __name__ == "__main__":
    main()
