"""How far to trust one result, in plain words."""

from homerange.core.units import figure, length_text, span_text
from homerange.estimators.kde import UNBOUNDED
from homerange.results import Run
from homerange.store.packing import Packed

BY_METHOD = {
    "kde": "This bandwidth takes the fixes as independent. If they are closer in time than the "
    "animal takes to cross its range, the area is too small. It has no confidence limits.",
    "mcp": "A convex polygon grows with the number of fixes and takes in ground that was never "
    "used. Compare it only with others from like schedules. It has no confidence limits.",
    "locoh": "Local hulls follow the ground that was seen to be used, and so miss what the track "
    "has not yet reached. The area depends on the hull size and has no confidence limits.",
    "bridge": "This is an occurrence distribution: where the animal went while it was tracked. "
    "It is not a home range, and it shrinks as fixes come closer in time.",
}
BY_SAMPLE = (
    (30, "The range is well sampled."),
    (10, "The area is usable; report it with its limits."),
    (0, "That is few: take the area as rough, and report it with its limits."),
)


def verdict(each: Packed, run: Run) -> str:
    if not each.has_area:
        return f"There is no result. {each.message}"
    if run.pitch is not None:
        enough = "" if each.n >= 30 else " That is few: the map shows those points, not a habit."
        return f"The map rests on {each.n:,} positions.{enough}"
    if each.model is None:
        return BY_METHOD[each.method]
    worth = f"The {each.n:,} fixes are worth about {each.n_eff:,.0f} independent ones."
    if each.status == "unbounded":
        return f"Do not report this as a home range. {worth} {UNBOUNDED}"
    low, high = each.limits or each.model.limits
    advice = next(text for least, text in BY_SAMPLE if each.n_eff >= least)
    return f"{worth} {advice} The true area is likely {low:.2f} to {figure(high)} times that given."


def facts(each: Packed) -> list[tuple[str, str]]:
    """Names and values for the list under the verdict."""
    found = []
    if timing := each.timing if "animal" in each.labels else None:
        dates = f"{timing.start:%Y-%m-%d} to {timing.end:%Y-%m-%d} ({span_text(timing.span)})"
        steps = f"usually {span_text(timing.usual_step)}, at most {span_text(timing.longest_step)}"
        found += [("Tracked", dates), ("Between fixes", steps)]
    if model := each.model:
        found.append(("Model", model.name))
        scales = {"Range crossing time": model.tau_position, "Heading kept for": model.tau_velocity}
        for name, tau in scales.items():
            if tau:
                limits = f"{span_text(tau.low)} to {span_text(tau.high)}"
                found.append((name, f"{span_text(tau.estimate)} ({limits})"))
    if each.bandwidth is not None:
        found.append(("Bandwidth", length_text(each.h)))
    if each.moved:
        found.append(("Moved inside the boundary", f"{each.moved:,} fixes"))
    if "mean_x" in each.extras and each.has_area:
        found.append(("Mean position", "{mean_x:.1f} m, {mean_y:.1f} m".format(**each.extras)))
    return found
