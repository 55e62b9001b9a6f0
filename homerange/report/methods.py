"""The methods paragraph: what this run did, ready to paste."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from homerange.core.units import length_text, span_text
from homerange.options.estimating import Estimating, Grouping, Placing
from homerange.results import HomeRange, Run
from homerange.version import __version__

REFERENCES = {
    "Abramson 1982": "Annals of Statistics 10:1217",
    "Duong and Hazelton 2003": "Journal of Nonparametric Statistics 15:17",
    "Fleming and Calabrese 2017": "Methods in Ecology and Evolution 8:571",
    "Fleming et al. 2015": "Ecology 96:1182",
    "Fleming et al. 2018": "Ecological Applications 28:1003",
    "Fleming et al. 2019": "Methods in Ecology and Evolution 10:1679",
    "Getz et al. 2007": "PLoS ONE 2:e207",
    "Horne et al. 2007": "Ecology 88:2354",
    "Kie 2013": "Animal Biotelemetry 1:13",
    "Mohr 1947": "American Midland Naturalist 37:223",
    "Parzen 1962": "Annals of Mathematical Statistics 33:1065",
    "Sain et al. 1994": "Journal of the American Statistical Association 89:807",
    "Worton 1989": "Ecology 70:164",
}
RULES = {
    "href": "the reference bandwidth",
    "adhoc": "the ad hoc bandwidth (Kie 2013)",
    "lscv": "a bandwidth from least-squares cross-validation, with tied positions left out",
    "bcv": "a bandwidth from biased cross-validation (Sain et al. 1994)",
    "plugin": "a plug-in bandwidth matrix (Duong and Hazelton 2003)",
}


def methods_text(
    run: Run, ranges: Sequence[HomeRange], reasons: Iterable[str]
) -> tuple[str, list[str]]:
    """The paragraph, and the references that it cites."""
    sentences = _players(run, ranges) if run.pitch is not None else _animals(run, ranges)
    text = " ".join([_rows(run, reasons), *sentences, f"We used homerange {__version__}."])
    return text, [f"{cited}. {where}." for cited, where in REFERENCES.items() if cited in text]


def _rows(run: Run, reasons: Iterable[str]) -> str:
    counts = Counter(reasons)
    causes = ", ".join(f"{reason.replace('_', ' ')}: {n:,}" for reason, n in counts.most_common())
    left_out = f"{counts.total():,} were excluded ({causes})" if counts else "none was excluded"
    return f"Of {run.rows_read:,} records, {left_out}."


def _levels(run: Run) -> str:
    *first, last = (f"{level:g}%" for level in run.levels)
    return f"{', '.join(first)} and {last}" if first else last


def _players(run: Run, ranges: Sequence[HomeRange]) -> Iterator[str]:
    widths = sorted({each.h for each in ranges if each.has_area})
    kernel = next((o.kernel for o in run.options if hasattr(o, "kernel")), "gaussian")
    yield (
        f"Heat maps are kernel density estimates (Parzen 1962) with the {kernel.title()} kernel "
        f"and a bandwidth of {' or '.join(map(length_text, widths[:3]))}, with all the mass kept "
        f"on the pitch. Areas are those of the {_levels(run)} isopleths."
    )


def _animals(run: Run, ranges: Sequence[HomeRange]) -> Iterator[str]:
    options, grouping, placing = (
        run.option_set(Estimating),
        run.option_set(Grouping),
        run.option_set(Placing),
    )
    if grouping.by:
        yield f"Each animal's fixes were split by {', '.join(grouping.by)}."
    if grouping.window:
        length, step = (
            span_text(s.total_seconds())
            for s in (grouping.window, grouping.step or grouping.window)
        )
        yield f"Estimates were made in windows of {length}, {step} apart."
    yield f"We estimated {_levels(run)} isopleths {_estimator(options, ranges)}."
    if options.automatic:
        yield from _autocorrelated(options, ranges)
    if options.weight_column:
        yield f"Fixes were weighted by {options.weight_column}."
    if placing.boundary is not None or placing.barrier is not None:
        moved = sum(each.moved for each in ranges)
        yield f"Ranges were confined by polygons, and fixes just outside moved in ({moved:,})."
    planes = sorted({each.crs.name for each in ranges if each.has_area})
    plane = f"the plane “{planes[0]}”" if len(planes) == 1 else "local planes true to area"
    yield f"Areas were measured in {plane}."


def _estimator(options: Estimating, ranges: Sequence[HomeRange]) -> str:
    def spread(name: str) -> str:
        values = [each.fitted[name] for each in ranges if name in each.fitted] or [0]
        return " to ".join(dict.fromkeys(f"{value:,.4g}" for value in (min(values), max(values))))

    if options.method == "mcp":
        return "as minimum convex polygons (Mohr 1947) of the fixes nearest their mean"
    if options.method == "locoh":
        form = "r" if options.radius else "a" if options.summed_distance else "k"
        unit = "" if form == "k" else " m"
        return f"with local convex hulls (Getz et al. 2007), {form} = {spread(form)}{unit}"
    if options.method == "bridge":
        moving = f" in a moving window of {options.variance_window} fixes" * options.dynamic
        gaps = f", bridging steps of up to {spread('max_gap_s')} s" * (options.max_gap != "none")
        return (
            "of the occurrence distribution with Brownian bridges (Horne et al. 2007), with a "
            f"location error of {spread('location_error_m')} m and the motion variance fitted by "
            f"maximum likelihood{moving}{gaps}"
        )
    kernel = f"with the {options.kernel.title()} kernel"
    if options.bandwidth == "auto":
        return f"by autocorrelated kernel density estimation (Fleming et al. 2015) {kernel}"
    widths = [each.h for each in ranges if each.has_area] or [0]
    sizes = " to ".join(dict.fromkeys(map(length_text, (min(widths), max(widths)))))
    return (
        f"by kernel density estimation (Worton 1989) {kernel} and "
        + RULES.get(options.bandwidth, "a fixed bandwidth")
        + ", chosen at unit variance" * options.rescale
        + f", times {options.multiplier:g}" * (options.multiplier != 1)
        + f" (h = {sizes})"
        + ", adapted by the square-root law (Abramson 1982)" * options.adaptive
    )


def _autocorrelated(options: Estimating, ranges: Sequence[HomeRange]) -> Iterator[str]:
    models = Counter(each.model.name for each in ranges if each.model)
    chosen = ", ".join(f"{name}: {count}" for name, count in models.most_common())
    yield (
        "Independent (IID), Ornstein–Uhlenbeck (OU) and OU-foraging (OUF) movement models were "
        f"compared by AICc ({chosen}), and the best was corrected towards its restricted "
        "maximum likelihood (Fleming et al. 2019)."
    )
    if any("error" in name for name in models):
        yield "Models marked “with error” allow for location error."
    if options.weights.lower() == "auto":
        yield "Fixes were weighted optimally in time (Fleming et al. 2018)."
    limits = "the profile likelihood" if options.limits == "profile" else "a χ² distribution"
    yield (
        "Areas were corrected for smoothing (Fleming and Calabrese 2017), and their 95% "
        f"confidence limits come from {limits}."
    )
    if unbounded := sum(each.status == "unbounded" for each in ranges):
        yield f"{unbounded} of the {len(ranges)} tracks did not show a bounded range."
