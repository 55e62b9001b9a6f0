"""The public calls' keywords, docstrings and types follow the options."""

import inspect
import re
import subprocess
import sys
from dataclasses import fields
from pathlib import Path
from typing import get_args

import pytest

import homerange as hr
from homerange.analysis.sufficiency import METHODS
from homerange.estimators import ESTIMATORS
from homerange.kde.kernels import KERNELS
from homerange.kde.selectors import RULES
from homerange.options import choices
from homerange.options.analysing import ANALYSES
from homerange.options.plan import ANIMALS, PLAYERS
from homerange.options.reading import Reading
from homerange.options.saving import Saving
from homerange.sport.coordinates import SYSTEMS
from homerange.sport.providers import FEEDS
from tests.samples import cloud, points

METHODS_OF = {
    hr.HomeRanges: "summary isopleths excluded models plot plot_variogram to_xarray save",
    hr.HeatMaps: "plot sheet difference scout similar success",
    hr.HomeRange: "area shapes",
    hr.Surface: "at volume to_xarray",
    hr.Analysis: "plot",
    hr.Population: "plot",
    hr.Difference: "plot save",
}
CALLS = [
    *(call for name in hr.__all__ if inspect.isfunction(call := getattr(hr, name))),
    *(getattr(hr.charts, name) for name in hr.charts.__all__),
    *(getattr(kind, name) for kind, names in METHODS_OF.items() for name in names.split()),
]


@pytest.mark.parametrize(
    ("call", "sets", "others"),
    [
        (hr.estimate, ANIMALS, {"progress"}),
        (hr.heatmap, PLAYERS, {"progress"}),
        (hr.read, [Reading], {"progress"}),
        (hr.HomeRanges.save, [Saving], {"progress", "analyses"}),
        (hr.analyse, [kind for sets in ANALYSES.values() for kind in sets], {"progress"}),
    ],
)
def test_keywords_and_defaults_are_the_options(call, sets, others):
    parameters = inspect.signature(call).parameters.values()
    own = {
        p.name: p.default for p in parameters if p.kind is p.KEYWORD_ONLY and p.name not in others
    }
    assert own == {item.name: item.default for kind in sets for item in fields(kind)}


@pytest.mark.parametrize("call", CALLS, ids=lambda call: call.__qualname__)
def test_every_call_documents_every_parameter_and_has_an_example(call):
    parameters, text = inspect.signature(call).parameters, inspect.getdoc(call)
    assert not [p for p in parameters.values() if p.kind in (p.VAR_KEYWORD, p.VAR_POSITIONAL)]
    listed = re.findall(r"^(\w[\w, ]*) : ", text.split("\nReturns\n")[0], re.MULTILINE)
    assert {name for line in listed for name in line.split(", ")} == set(parameters) - {"self"}
    assert "Examples\n--------\n" in text


@pytest.mark.parametrize(
    ("choice", "names"),
    [
        (choices.MethodName, {each.method for each in ESTIMATORS}),
        (choices.ComparedName, METHODS),
        (choices.KernelName, KERNELS),
        (choices.Rule, RULES),
        (choices.AnalysisName, ANALYSES),
        (choices.CoordinatesName, SYSTEMS),
        (choices.ProviderName, FEEDS),
    ],
)
def test_the_typed_choices_are_those_that_exist(choice, names):
    assert set(get_args(choice)) == set(names)


def test_mypy_refuses_a_wrong_keyword_choice_or_name(tmp_path):
    pytest.importorskip("mypy")
    lines = [
        "import homerange as hr",
        'hr.estimate("a.csv", bandwidth=[[4, 0], [0, 4]], method="kde").save("b", format="kml")',
        'hr.estimate("a.csv", bandwith="href")',
        'hr.estimate("a.csv", bandwidth="hreff")',
        'hr.estimatee("a.csv")',
        'hr.heatmap("a.csv").plot(theme="black")',
        'hr.open("b").save("c", overwrite="no")',
    ]
    (tmp_path / "script.py").write_text("\n".join(lines))
    command = [sys.executable, "-m", "mypy", tmp_path / "script.py"]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert re.findall(r"script\.py:(\d+): error", done.stdout) == list("34567")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"cell_size": -1}, "`cell_size` can't be -1"),
        ({"rescale": True}, '`rescale` has no effect with bandwidth="auto".*bandwidth="href"'),
        ({"method": "bridge", "variance_window": 9}, "Add dynamic=True"),
        ({"screen": "no"}, "`screen` can't be 'no': give True or False"),
    ],
)
def test_errors_name_keywords(options, message):
    with pytest.raises(hr.InputError, match=message) as caught:
        hr.estimate(points(cloud()), **options)
    assert "--" not in str(caught.value)
    assert "--" in caught.value.for_terminal
    assert "`" not in caught.value.for_terminal


def test_a_word_is_no_answer_to_a_switch(deer, tmp_path):
    deer.save(tmp_path, pictures=False)
    with pytest.raises(hr.InputError, match="`overwrite` can't be 'no'"):
        deer.save(tmp_path, overwrite="no")
    with pytest.raises(hr.InputError, match="show_fixes can't be 'no'"):
        deer.plot(show_fixes="no")


def test_results_are_plain_data_with_short_reprs(deer):
    hulls, one = hr.estimate(points(cloud()), method="locoh"), deer["F1"]
    for value in (deer, hulls, hulls["a"], one, deer.run, hr.population(deer), one.model):
        assert not [name for name, held in vars(value).items() if callable(held)]
    for value in (deer, one, deer.run, one.model, one.surface, one.track, one.variogram):
        assert len(repr(value)) < 80
