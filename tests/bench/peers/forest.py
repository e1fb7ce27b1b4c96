"""A random forest on each pixel's bands."""

import numpy as np
from bench.peers.scene import Array, Scene
from sklearn.ensemble import RandomForestClassifier


def forest(scene: Scene) -> Array:
    pixels = np.concatenate(scene.dates)
    samples = pixels.reshape(len(pixels), -1).T
    model = RandomForestClassifier(n_jobs=-1, random_state=scene.seed)
    model.fit(samples[scene.labelled.ravel()], scene.labels[scene.labelled])
    return np.asarray(model.predict(samples)).reshape(pixels.shape[1:])
