import os
from types import SimpleNamespace

import pytest
from qgis import core, gui
from qgis.PyQt import QtWidgets, sip


@pytest.fixture(scope="session")
def plugin(tmp_path_factory):
    """The plugin in a window that has only a map canvas."""
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    application = core.QgsApplication([], True, str(tmp_path_factory.mktemp("profile")))
    application.initQgis()
    window = QtWidgets.QMainWindow()
    window.setCentralWidget(gui.QgsMapCanvas())
    window.resize(1100, 700)
    window.show()
    menu = window.menuBar().addMenu("Raster")
    interface = SimpleNamespace(
        mapCanvas=window.centralWidget,
        addDockWidget=window.addDockWidget,
        rasterMenu=lambda: menu,
        addToolBarIcon=window.addAction,
    )
    loaded = __import__("fewmap").classFactory(interface)
    loaded.initGui()
    yield loaded
    loaded.unload()
    core.QgsProject.instance().clear()
    sip.delete(window)
    application.exitQgis()
