"""Loads Fewmap's C++ Processing provider. qgis_process loads only plugins that start in Python."""

import ctypes
from pathlib import Path


class Plugin:
    def __init__(self) -> None:
        self.library = ctypes.PyDLL(str(Path(__file__).with_name("libfewmap_qgis.so")))

    def initProcessing(self) -> None:
        self.library.fewmap_add_provider()

    def initGui(self) -> None:
        self.initProcessing()

    def unload(self) -> None:
        self.library.fewmap_remove_provider()


def classFactory(_interface: object) -> Plugin:
    return Plugin()
