"""A results folder to results."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from homerange.api.maps import HeatMaps
from homerange.api.ranges import HomeRanges
from homerange.api.types import File
from homerange.reading.formats.files import local_path
from homerange.sport.record import MatchRun
from homerange.store.opening import open_folder


def open(folder: File, *, inputs: File | Sequence[File] = ()) -> HomeRanges | HeatMaps:
    """Open a results folder, with no need of the files that it was made from.

    New levels, maps, overlap, population means and saving in another format all work from the
    folder alone. What needs the fixes, such as a variogram, reads the input files again, and
    raises `InputError` if they are gone or their checksums have changed.

    Parameters
    ----------
    folder : str or path
        A folder that the command or `HomeRanges.save` wrote, in this release or an earlier one.
    inputs : path or list of paths, optional
        The input files, or the folders that hold them, if they have been moved.

    Returns
    -------
    HomeRanges or HeatMaps
        Whichever was saved. Its `analyses` are those that the folder holds.

    Examples
    --------
    >>> import homerange as hr
    >>> hr.estimate(hr.simulate(50, seed=1)).save("results", pictures=False)
    >>> hr.open("results").summary([80])[["id", "level"]].values.tolist()
    [['simulated_1', 80]]
    """
    given = [inputs] if isinstance(inputs, str | PathLike) else inputs
    study, analyses = open_folder(local_path(Path(folder)), [local_path(place) for place in given])
    return (HeatMaps if isinstance(study.run, MatchRun) else HomeRanges)(study, analyses)
