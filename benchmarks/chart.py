"""Draws the comparison as an SVG bar chart."""

from xml.sax.saxutils import escape

ROW, LEFT, WIDTH = 26, 110, 460


def draw(ratios, mean, path):
    """`ratios` has each workload's ratio of the fastest peer's time to Sluice's."""
    unit, bottom = WIDTH / max(ratios.values()), 44 + ROW * len(ratios)
    parts = [f'<rect width="100%" height="100%" fill="#fff"/><text x="12" y="24" font-weight="bold">'
             f"Times as fast as the fastest of DuckDB, ClickHouse and Polars (geometric mean {mean:.1f})</text>"]
    for index, (name, ratio) in enumerate(sorted(ratios.items(), key=lambda item: -item[1])):
        y = 44 + ROW * index
        parts.append(f'<text x="{LEFT - 8}" y="{y + 14}" text-anchor="end">{escape(name)}</text>'
                     f'<rect x="{LEFT}" y="{y}" width="{ratio * unit:.0f}" height="19" fill="#2a6f97"/>'
                     f'<text x="{LEFT + ratio * unit + 6:.0f}" y="{y + 14}">{ratio:.1f}</text>')
    parts.append(f'<path d="M{LEFT + unit:.0f} 38V{bottom}" stroke="#e07a1f" stroke-width="2"/>'
                 f'<text x="{LEFT + unit:.0f}" y="{bottom + 16}" text-anchor="middle">the fastest peer</text>')
    path.write_text(f'<svg xmlns="http://www.w3.org/2000/svg" width="{LEFT + WIDTH + 50}" height="{bottom + 28}" '
                    'font-family="sans-serif" font-size="13" fill="#222">\n' + "\n".join(parts) + "\n</svg>\n")
