"""What was done in each fit of a movement model, counted and put into a paper's words."""

from collections import Counter
from collections.abc import Iterator, Sequence

from homerange.core.units import in_words
from homerange.options.estimating import Estimating
from homerange.results.home_range import HomeRange

PREFIX = "fits_"
"""Of the counts in `fitted`, for a result that is made of several fits and keeps no model."""
MODELS = {
    "IID": "independent positions",
    "OU": "Ornstein–Uhlenbeck",
    "OUF": "Ornstein–Uhlenbeck with foraging",
}


def fit_counts(ranges: Sequence[HomeRange]) -> dict[str, int]:
    """How many fits did each thing, as values for `fitted`."""
    counts: Counter[str] = Counter()
    for each in ranges:
        counts.update(PREFIX + fact for fact in _facts(each))
        counts.update({k: int(n) for k, n in each.fitted.items() if k.startswith(PREFIX)})
    return dict(counts)


def _facts(each: HomeRange) -> list[str]:
    model, fitted = each.model, each.fitted
    if model is None:
        return []
    compared = any(not name.startswith("IID") for name in model.aicc)
    facts = {
        "all": True,
        model.name.split()[0]: compared,
        "independent": not compared,
        "error": "error" in model.name,
        "thinned": "instants_fitted" in fitted,
        "narrowed": "narrowed_to" in fitted,
        "drift": fitted.get("drift", 0) > 0,
        "shape": fitted.get("shape_low", 1) < 1 or fitted.get("shape_high", 1) > 1,
    }
    return [fact for fact, holds in facts.items() if holds]


class Fits:
    """The fits behind some results. An animal that shifted its range has one for each range."""

    def __init__(self, ranges: Sequence[HomeRange]) -> None:
        self._counts = fit_counts(ranges)

    def __getitem__(self, fact: str) -> int:
        return self._counts.get(PREFIX + fact, 0)

    def share(self, fact: str) -> str:
        """Words that limit a statement to the fits that it is true of. None if that is all."""
        count, total = self[fact], self["all"]
        return f" in {count:,} of the {total:,} fits" * (count < total)


def describe_model(options: Estimating, ranges: Sequence[HomeRange]) -> Iterator[str]:
    fits = Fits(ranges)
    chosen = {words: fits[name] for name, words in MODELS.items() if fits[name]}
    kernel = f"with the {options.kernel.title()} kernel"
    if fits["independent"] and not chosen:
        yield f"by kernel density estimation (Worton 1989) {kernel}."
    else:
        yield f"by autocorrelated kernel density estimation (Fleming et al. 2015) {kernel}."
    if chosen:
        counts = [f"{words} in {n:,} fit{'s' * (n > 1)}" for words, n in chosen.items()]
        yield (
            f"Movement models were compared by AICc, which selected {in_words(counts)}. Their "
            "parameters were corrected towards restricted maximum likelihood (Fleming et al. 2019)."
        )
    if fits["independent"]:
        yield (
            f"For lack of usable times, the fixes were treated as independent"
            f"{fits.share('independent')}, and the bandwidth was the optimum for a bivariate "
            "normal distribution fitted to them."
        )
    if fits["thinned"]:
        yield f"Fixes under a minute apart were thinned to fit the model{fits.share('thinned')}."
    if fits["error"]:
        yield f"The model allowed for location error{fits.share('error')}."
    if options.weights.lower() == "auto" and fits["OU"] + fits["OUF"]:
        yield "Autocorrelated fixes were weighted optimally in time (Fleming et al. 2018)."
    elif options.weights.lower() == "equal":
        yield "Fixes were weighted equally."
    yield "Areas were corrected for kernel smoothing (Fleming and Calabrese 2017)."


def describe_limits(options: Estimating) -> str:
    source = "a χ² distribution" if options.limits == "chi2" else "the profile likelihood"
    return f"The 95% confidence limits were taken from {source}."
