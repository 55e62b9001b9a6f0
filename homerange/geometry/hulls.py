"""Isopleths made of convex hulls: one round the central fixes, or many local ones."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import scipy
import shapely
from shapely import MultiPolygon

from homerange.core.arrays import Floats, Ints, Mask
from homerange.core.errors import LimitError
from homerange.geometry.polygons import polygonal

MAX_MEMBERS = 200_000_000
"""Summed over all hulls."""
MEMBERS_PER_BLOCK = 200_000
FEWEST_PROBES = 100
"""The hulls that are counted to judge the size of them all."""


def hull_isopleths(
    points: Floats, levels: Sequence[float], neighbourhood: Mapping[str, float]
) -> dict[float, MultiPolygon]:
    """Polygons by level, for points shaped (n, 2).

    `neighbourhood` holds the k, r or a of local hulls (Getz et al. 2007). Where it is empty,
    each level is one hull round the points nearest their mean.
    """
    return _local(points, levels, neighbourhood) if neighbourhood else _convex(points, levels)


def _convex(points: Floats, levels: Sequence[float]) -> dict[float, MultiPolygon]:
    x, y = points.T
    distance = np.hypot(x - x.mean(), y - y.mean())
    shapes = {}
    for level, furthest in zip(levels, np.percentile(distance, levels), strict=True):
        kept = points[distance <= furthest]
        # One line through the points, since that makes a single geometry of them all.
        shapes[level] = polygonal(shapely.LineString(np.concatenate([kept, kept[:1]])).convex_hull)
    return shapes


def _local(
    points: Floats, levels: Sequence[float], form: Mapping[str, float]
) -> dict[float, MultiPolygon]:
    tree = scipy.spatial.KDTree(points)
    _require_few(tree, form)
    blocks = _neighbours(tree, form)
    hulls = np.concatenate([_convex_hulls(tree.data, members) for members, _ in blocks])
    sizes = np.concatenate([size for _, size in blocks])
    centres = np.concatenate([np.arange(len(size)) for _, size in blocks])
    order = np.lexsort((shapely.area(hulls), -sizes))
    rank = np.empty_like(centres)
    rank[order] = np.arange(len(order))
    # A hull holds every fix nearer than its furthest member, so it covers its members alone.
    covered_at, done = np.full(tree.n, tree.n), 0
    for members, _ in blocks:
        ranks = np.repeat(rank[done : done + len(members)], members.shape[1])
        np.minimum.at(covered_at, members.ravel(), ranks)
        done += len(members)
    covered_at = np.sort(_shared_by_twins(covered_at, points))
    shapes, union, used = {}, shapely.MultiPolygon(), 0
    for level in sorted(levels):
        last = tree.n if level == 100 else covered_at[math.ceil(tree.n * level / 100) - 1] + 1
        union, used = _merged(union, hulls[order[used:last]]), last
        shapes[level] = polygonal(union)
    return shapes


def _neighbours(tree: "scipy.spatial.KDTree", form: Mapping[str, float]) -> list[tuple[Ints, Ints]]:
    """Each fix's hull members and their number, in blocks. Short rows repeat their first."""
    blocks: list[tuple[Ints, Ints]] = []
    start = 0
    width = int(form.get("k", min(32, tree.n)))
    while start < tree.n:
        # In the tree's own order, neighbouring queries share their work and their width.
        points = tree.data[tree.indices[start : start + max(1, MEMBERS_PER_BLOCK // width)]]
        distance, members = map(np.asarray, tree.query(points, width))
        if "k" in form:
            sizes = np.full(len(points), width)
        else:
            within = _within(distance, form)
            sizes = within.sum(axis=1)
            if sizes.max() == width < tree.n:
                width = min(2 * width, tree.n)
                continue
            members = np.where(within, members, members[:, :1])[:, : max(sizes.max(), 2)]
            width = min(max(32, 2 * sizes.max()), tree.n)
        blocks.append((members.astype(np.int32), sizes))
        start += len(points)
    return blocks


def _within(distance: Floats, form: Mapping[str, float]) -> Mask:
    """Which of each fix's neighbours, nearest first, are in its hull."""
    return distance <= form["r"] if "r" in form else distance.cumsum(axis=1) <= form["a"]


def check_members(points: Floats, neighbourhood: Mapping[str, float]) -> None:
    """Refuse local hulls that are past the limit, without making any."""
    if len(points):
        _require_few(scipy.spatial.KDTree(points), neighbourhood)


def _require_few(tree: "scipy.spatial.KDTree", form: Mapping[str, float]) -> None:
    most = max(MAX_MEMBERS // tree.n, 1)
    if most >= tree.n:
        return
    # Evenly spaced in the tree's order, so that every crowd of fixes has its share of them.
    count = max(FEWEST_PROBES, tree.n // 1000)
    probes = tree.data[tree.indices[((np.arange(count) + 0.5) * tree.n / count).astype(int)]]
    if "k" in form:
        if form["k"] <= most:
            return
        fits = f"--neighbours {most}"
    else:
        if _mean_size(tree, probes, form, most) <= most:
            return
        distance = np.reshape(tree.query(probes, most)[0], (count, most))
        reach = (distance[:, -1] if "r" in form else distance.sum(axis=1)).min() * 0.9
        option = "--radius" if "r" in form else "--summed-distance"
        # Where many fixes share a position, no distance is small enough.
        fits = f"{option} {float(f'{reach:.2g}'):.15g}" if reach else f"--neighbours {most}"
    raise LimitError(
        f"These hulls would hold over {MAX_MEMBERS:,} fixes between them. Use `{fits}` or less."
    )


def _mean_size(
    tree: "scipy.spatial.KDTree", probes: Floats, form: Mapping[str, float], enough: int
) -> float:
    """The mean number of fixes in these points' hulls, counted until it is past `enough`."""
    sizes, growing, width = np.zeros(len(probes), dtype=int), np.arange(len(probes)), enough + 1
    while len(growing) and sizes.mean() <= enough:
        sizes[growing] = _within(np.asarray(tree.query(probes[growing], width)[0]), form).sum(1)
        growing, width = np.flatnonzero((sizes == width) & (width < tree.n)), min(2 * width, tree.n)
    return float(sizes.mean())


def _convex_hulls(points: Floats, members: Ints) -> np.ndarray:
    return np.asarray(shapely.convex_hull(shapely.linestrings(points[members])))


def _shared_by_twins(ranks: Ints, points: Floats) -> Ints:
    """A hull that covers one fix covers all those at the same position."""
    _, position = np.unique(points[:, 0] + 1j * points[:, 1], return_inverse=True)
    first = np.full(len(ranks), ranks.max())
    np.minimum.at(first, position, ranks)
    return first[position]


def _merged(union: Any, hulls: np.ndarray) -> Any:
    """Add hulls a sample at a time. Most are then already covered, which is cheap to test."""
    hulls = hulls[shapely.area(hulls) > 0]
    for stride in (12, 4, 1):
        if len(hulls):
            shapely.prepare(union)
            hulls = hulls[~shapely.contains_properly(union, hulls)]
            union = shapely.union(union, shapely.union_all(hulls[::-stride]))
            hulls = np.delete(hulls, np.s_[::-stride])
    return union
