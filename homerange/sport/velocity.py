"""Speed along a track whose positions jitter.

Any one smoothing either blunts the sprints or lets a standing player walk. So the velocity is
split into octaves, and each is kept only where it stands above what the jitter would give.
"""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import fft, ndimage

from homerange.core.arrays import Floats, Mask
from homerange.options.speeds import FASTEST

Vectors = NDArray[np.complexfloating[Any, Any]]

FINEST = 0.2
"""Seconds. Quicker frames are averaged, since a player's course holds nothing so brief."""
QUICKEST, SLOWEST = 1.0, 1 / 16
"""Cycles a second. Quicker changes are strides or jitter; slower ones are all kept."""
LONGEST_GAP = 1.0
"""Seconds. The course through a longer gap is unknown."""
MARGIN = 1.8
"""An octave is dropped where its energy is under this many times the jitter's."""
STILL, STILL_SECONDS = 3.0, 0.7
"""A player stands while the velocity, smoothed over that time, is within 3 deviations of zero."""


def speeds(
    time: Floats, x: Floats, y: Floats, interval: float, longest: float
) -> tuple[Floats, Floats]:
    """Each frame's speed, and the seconds to the next frame; zero across a gap or a jump.

    `time` must rise, and a step over `longest` is a gap. A frame with no neighbour has no speed.
    """
    # Single precision is ample for a step, and halves the time.
    spans, moves = np.zeros(len(time), np.float32), np.empty(len(time) - 1, np.complex64)
    steps = spans[:-1]
    for values, differences in ((time, steps), (x, moves.real), (y, moves.imag)):
        np.subtract(values[1:], values[:-1], out=differences, casting="same_kind")
    broken = steps > max(LONGEST_GAP, longest)
    # A tracker that mistakes one player for another jumps further than anyone can run.
    broken |= np.abs(moves) > FASTEST * steps + 8 * _jitter(moves)
    steps[broken], moves[broken] = 0, 0
    each = max(1, round(FINEST / interval))
    if (seconds := float(steps.sum())) < 6 * each * interval:
        speed = np.full(len(time), float(abs(moves.sum())) / (seconds or np.nan))
    elif np.abs(steps - interval).max() < interval / 20:
        speed = _smoothed(moves, interval, each)
    else:
        clock = np.append(0, np.cumsum(steps, dtype=float))
        regular = np.arange(0, clock[-1], interval)
        path = np.interp(regular, clock, np.append(0, np.cumsum(moves, dtype=complex)))
        speed = np.interp(clock, regular, _smoothed(np.diff(path), interval, each))
    speed[np.append(broken, True) & np.append(True, broken)] = np.nan
    return speed, spans


def _jitter(moves: Vectors) -> float:
    """The standard deviation of a position's error, from differences that cancel the running."""
    if len(moves) < 4:
        return 0.0
    runs = np.lib.stride_tricks.sliding_window_view(moves, 4)[:: len(moves) // 4000 | 1]
    # A fourth difference has 70 times the variance. In two dimensions its median size is 1.177.
    return float(np.median(np.abs(np.diff(runs.T.copy(), n=3, axis=0))) / 1.177 / np.sqrt(70))


def _smoothed(moves: Vectors, interval: float, each: int) -> Floats:
    """The speed at each frame of a regular track. Positions are averaged in blocks of `each`."""
    blocks, step = len(moves) // each, each * interval
    block = moves[: blocks * each].reshape(blocks, each)
    # How far each block's mean position is from its first, and its next block's first.
    inner, whole = (
        block @ np.linspace(1 - 1 / each, 0, each, dtype="f4"),
        block @ np.ones(each, "f4"),
    )
    between = (whole[:-1] + np.diff(inner)).astype(np.complex64)
    speed = _without_jitter(between / step, _jitter(between) / step, round(step, 4))
    counts = np.full(len(speed), each)
    counts[0] += each // 2
    counts[-1] += len(moves) + 1 - counts.sum()
    return np.repeat(speed, counts)


def _without_jitter(velocity: Vectors, jitter: float, step: float) -> Floats:
    count, octaves = len(velocity), _octaves(step)
    edge = len(octaves[-1][1]) // 2 if octaves else 0
    size = fft.next_fast_len(count + 2 * edge)
    spectrum = fft.fft(np.pad(velocity, (edge, size - count - edge), mode="symmetric"))
    noise: Floats = np.full(count, jitter**2, np.float32)
    rest, kept, left_in = velocity, np.zeros_like(velocity), np.zeros_like(noise)
    for (cutoff, kernel, gain), response in zip(octaves, _responses(step, size), strict=True):
        slower = fft.ifft(spectrum * response)[edge + len(kernel) // 2 :][:count]
        octave, rest = rest - slower, slower
        energy = ndimage.uniform_filter1d(np.abs(octave) ** 2 / 2, len(kernel) // 4 | 1)
        if cutoff > QUICKEST:
            # All of this is jitter, so it shows when a receiver is doing worse than usual.
            nearby = ndimage.uniform_filter1d(energy, len(kernel))
            noise = np.maximum(noise, nearby / gain / MARGIN)
            continue
        share = np.maximum(1 - (MARGIN * gain * noise / np.maximum(energy, 1e-12)) ** 2, 0)
        kept += octave * share
        left_in += share**2 * gain * noise
    # What jitter remains adds its variance on each axis to the square of the speed.
    speed = np.sqrt(np.maximum(np.abs(kept + rest) ** 2 - 2 * left_in, 0))
    return np.where(_standing(velocity, noise, step), 0, speed)


def _standing(velocity: Vectors, noise: Floats, step: float) -> Mask:
    """Where no movement shows above the jitter. This filter, unlike the octaves', doesn't ring."""
    width = STILL_SECONDS / step
    kernel = np.exp(-0.5 * (np.arange(-round(3 * width), round(3 * width) + 1) / width) ** 2)
    kernel /= kernel.sum()
    variance = noise * np.sum(np.convolve(kernel, [1, -1]) ** 2)
    return np.asarray(np.abs(ndimage.convolve1d(velocity, kernel)) ** 2 < STILL**2 * variance)


@lru_cache(maxsize=16)
def _octaves(step: float) -> list[tuple[float, Floats, float]]:
    """Ever slower filters: the cutoff, the kernel, and unit jitter's variance in the octave."""
    found: list[tuple[float, Floats, float]] = []
    last, cutoff = np.ones(1), 0.25
    while cutoff / step >= SLOWEST:
        offsets = np.arange(-round(3 / cutoff), round(3 / cutoff) + 1)
        kernel = np.sinc(2 * cutoff * offsets) * np.hamming(len(offsets))
        kernel /= kernel.sum()
        octave = np.pad(last, (len(kernel) - len(last)) // 2) - kernel
        found.append((cutoff / step, kernel, float(np.sum(np.convolve(octave, [1, -1]) ** 2))))
        last, cutoff = kernel, cutoff / 2
    return found


@lru_cache(maxsize=4)
def _responses(step: float, size: int) -> list[Vectors]:
    return [fft.fft(kernel.astype(np.complex64), size) for _, kernel, _ in _octaves(step)]
