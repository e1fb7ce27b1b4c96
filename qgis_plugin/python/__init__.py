"""Loads Fewmap's C++ Processing provider and click tool. qgis_process loads only plugins that start in Python."""

import ctypes
from pathlib import Path
from typing import Any

from qgis.PyQt import QtCore, QtGui, QtWidgets, sip


class Plugin:
    def __init__(self, interface: Any) -> None:
        self.interface = interface
        self.dock: Any = None
        self.library = ctypes.PyDLL(str(Path(__file__).with_name("libfewmap_qgis.so")))
        self.library.fewmap_click_dock.restype = ctypes.c_void_p

    def initProcessing(self) -> None:
        self.library.fewmap_add_provider()

    def initGui(self) -> None:
        self.initProcessing()
        canvas = ctypes.c_void_p(int(sip.unwrapinstance(self.interface.mapCanvas())))
        self.dock = sip.wrapinstance(self.library.fewmap_click_dock(canvas), QtWidgets.QDockWidget)
        self.interface.addDockWidget(QtCore.Qt.RightDockWidgetArea, self.dock)
        self.dock.hide()
        self.dock.toggleViewAction().setIcon(QtGui.QIcon(str(Path(__file__).with_name("icon.svg"))))
        self.interface.rasterMenu().addAction(self.dock.toggleViewAction())
        self.interface.addToolBarIcon(self.dock.toggleViewAction())

    def unload(self) -> None:
        if self.dock:
            sip.delete(self.dock)
            self.dock = None
        self.library.fewmap_remove_provider()


def classFactory(interface: object) -> Plugin:
    return Plugin(interface)
