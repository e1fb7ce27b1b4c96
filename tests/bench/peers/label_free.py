"""Classical measures of change, each cut at Otsu's threshold."""

import numpy as np
from bench.peers.scene import Array, Scene
from scipy import linalg, ndimage, stats
from sklearn.ensemble import RandomForestRegressor

#: In pixels: enough to calm speckle and misregistration, and less than any change in the sets.
SMOOTHING = 2
#: The pixels that a fit sees. Far more than its few parameters need, and it bounds the time on large scenes.
SAMPLE = 20_000
#: The share that the second forest learns from. The rest, with the worst residuals, may be change.
KEPT = 0.8
#: Canty's stopping rule for IR-MAD: the most iterations, and the least move of a canonical correlation.
ITERATIONS, TOLERANCE = 50, 1e-3


def above_otsu(values: Array) -> Array:
    counts, edges = np.histogram(values, 256)
    below, sums = np.cumsum(counts, dtype=float), np.cumsum(counts * np.arange(len(counts)), dtype=float)
    between = (sums[-1] * below - sums * below[-1]) ** 2 / np.maximum(below * (below[-1] - below), 1)
    return np.asarray(values > edges[between.argmax() + 1])


def smoothed(image: Array) -> Array:
    return np.asarray(ndimage.gaussian_filter(image, SMOOTHING, axes=(-2, -1)))


def local_means(date: Array) -> Array:
    return np.asarray(ndimage.uniform_filter(date.astype(np.float32), 3, axes=(1, 2)))


def standardised(date: Array) -> Array:
    centred = date - date.mean((1, 2), keepdims=True)
    return np.asarray(centred / np.maximum(centred.std((1, 2), keepdims=True), 1e-9), np.float32)


def sample(scene: Scene) -> Array:
    pixels = scene.labels.size
    return np.random.default_rng(scene.seed).choice(pixels, min(pixels, SAMPLE), replace=False)


def difference(scene: Scene) -> Array:
    """For two optical dates."""
    before, after = map(standardised, scene.dates)
    return above_otsu(smoothed(np.linalg.norm(after - before, axis=0)))


def log_ratio(scene: Scene) -> Array:
    """For two radar dates, whose noise multiplies."""
    before, after = (np.log1p(local_means(date)) for date in scene.dates)
    return above_otsu(smoothed(np.linalg.norm(after - before, axis=0)))


def residuals(scene: Scene) -> Array:
    """For dates of unlike kinds: what a small forest cannot predict of each from the other."""
    dates = [standardised(smoothed(date.astype(np.float32))).reshape(len(date), -1).T for date in scene.dates]
    total = np.zeros(scene.labels.size)
    for known, wanted in (dates, dates[::-1]):
        chosen = sample(scene)
        for _ in range(2):
            # Large leaves make it learn the usual relation between the dates, and not the change.
            model = RandomForestRegressor(20, min_samples_leaf=50, n_jobs=-1, random_state=scene.seed)
            model.fit(known[chosen], wanted[chosen].squeeze())
            errors = np.linalg.norm(model.predict(known).reshape(wanted.shape) - wanted, axis=1)
            chosen = chosen[errors[chosen] <= np.quantile(errors[chosen], KEPT)]
        total += (errors / errors.mean()) ** 2
    return above_otsu(smoothed(total.reshape(scene.labels.shape)))


def irmad(scene: Scene) -> Array:
    """Nielsen's iteratively reweighted multivariate alteration detection, with no smoothing."""
    pixels = np.concatenate([standardised(date) for date in scene.dates]).reshape(-1, scene.labels.size)
    fitted, split = pixels[:, sample(scene)].astype(float), len(scene.dates[0])
    weights, previous = np.ones(fitted.shape[1]), np.inf
    for _ in range(ITERATIONS):
        mean = np.average(fitted, 1, weights)[:, None]
        # The ridge keeps the factors defined once the weights have narrowed to pixels of one value.
        covariance = np.cov(fitted, aweights=weights) + 1e-6 * np.eye(len(fitted))
        first, second = (
            linalg.inv(linalg.cholesky(block, lower=True))
            for block in (covariance[:split, :split], covariance[split:, split:])
        )
        left, correlations, right = linalg.svd(first @ covariance[:split, split:] @ second.T, full_matrices=False)
        variates = np.hstack([left.T @ first, -right @ second]) / np.sqrt(2 * (1 - correlations))[:, None]
        if np.abs(correlations - previous).max() < TOLERANCE:
            break
        weights = stats.chi2.sf(((variates @ (fitted - mean)) ** 2).sum(0), len(variates))
        previous = correlations
    return above_otsu(np.linalg.norm(variates @ (pixels - mean), axis=0).reshape(scene.labels.shape))
