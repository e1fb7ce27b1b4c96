"""Seeded synthetic scenes. Images are (band, row, column) in the order blue, green, red, near infrared."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

BANDS = ["blue", "green", "red", "nir"]
CLASSES = ["water", "forest", "field", "town"]
SPECTRA = np.array([[700, 600, 400, 300], [400, 700, 450, 3200], [900, 1400, 1700, 2500], [1900, 2000, 2200, 2100]])


def texture(shape: tuple[int, ...], random: np.random.Generator, falloff: float) -> Array:
    """Noise of unit deviation whose amplitude falls with this power of its frequency."""
    frequency = np.hypot(np.fft.fftfreq(shape[-2])[:, None], np.fft.fftfreq(shape[-1]))
    field = np.fft.ifft2(np.fft.fft2(random.normal(size=shape)) / (frequency + 0.02) ** falloff).real
    return np.asarray(field / field.std())


def landscape(width: int, height: int, seed: int = 0) -> tuple[Array, Array]:
    """Reflectance times 10,000, and each pixel's position in CLASSES."""
    random = np.random.default_rng(seed)
    classes = texture((len(CLASSES), height, width), random, 6).argmax(0)
    shading = 1 + 0.08 * texture((height, width), random, 1) + 0.03 * texture((len(BANDS), height, width), random, 1)
    return (SPECTRA.T[:, classes] * shading).astype(np.uint16), classes.astype(np.uint8)


def developed(image: Array, count: int, sides: tuple[int, int], seed: int = 0) -> tuple[Array, Array]:
    """A later date, with `count` bright rectangles built and fresh noise; and where it changed."""
    random = np.random.default_rng(seed)
    rows, columns = np.indices(image.shape[1:])
    spread = image.std(axis=(1, 2), keepdims=True)
    later = image + 0.03 * spread * random.normal(size=image.shape)
    changed = np.zeros(image.shape[1:], bool)
    roofs = np.percentile(image, 99, axis=(1, 2), keepdims=True) + spread * (1 + 0.2 * texture(rows.shape, random, 1))
    for _ in range(count):
        place = (columns - random.integers(image.shape[2])) + 1j * (rows - random.integers(image.shape[1]))
        place = place * np.exp(1j * random.uniform(0, np.pi))
        changed |= (2 * abs(place.real) < random.integers(*sides)) & (2 * abs(place.imag) < random.integers(*sides))
    later = np.where(changed, roofs, later)
    return later.round().clip(1, np.iinfo(image.dtype).max).astype(image.dtype), changed.astype(np.uint8)


def shifted(image: Array, dx: float, dy: float) -> Array:
    """The image with its content moved right and down by any part of a pixel, wrapping around the edges."""
    turns = np.fft.fftfreq(image.shape[-2])[:, None] * dy + np.fft.fftfreq(image.shape[-1]) * dx
    return np.fft.ifft2(np.fft.fft2(image) * np.exp(-2j * np.pi * turns)).real.astype(np.float32)
