"""Run by `qgis --code`: times the click tool on FEWMAP_IMAGE with the land-cover FEWMAP_MODEL, in Web Mercator."""

import os
import statistics
import time
from collections.abc import Callable
from typing import Any

from qgis import core, gui, utils
from qgis.PyQt import QtCore, QtWidgets, sip
from qgis.PyQt.QtTest import QTest

LEFT = QtCore.Qt.LeftButton


def seconds_until(condition: Callable[[], bool], limit: float = 10) -> float:
    started = time.perf_counter()
    while not condition() and time.perf_counter() - started < limit:
        QTest.qWait(2)
    return time.perf_counter() - started


def main() -> None:
    utils.loadPlugin("fewmap")
    utils.startPlugin("fewmap")
    dock, canvas = utils.plugins["fewmap"].dock, utils.iface.mapCanvas()
    dock.show()

    def widget(name: str) -> Any:
        return dock.findChild(QtWidgets.QWidget, name)

    layer = core.QgsProject.instance().addMapLayer(core.QgsRasterLayer(os.environ["FEWMAP_IMAGE"], "image"))
    canvas.freeze()
    QTest.qWait(500)
    core.QgsProject.instance().setCrs(core.QgsCoordinateReferenceSystem("EPSG:3857"))
    canvas.setExtent(
        canvas.mapSettings().layerExtentToOutputExtent(layer, layer.extent()).scaled(1200 / layer.height())
    )
    canvas.freeze(False)
    canvas.refresh()
    sip.cast(widget("model"), gui.QgsFileWidget).setFilePath(os.environ["FEWMAP_MODEL"])
    widget("opacity").setValue(100)
    QTest.mouseClick(widget("start"), LEFT)
    QTest.qWait(3000)
    classes, view = widget("classes"), canvas.viewport()
    colours = [classes.item(row).icon().pixmap(8).toImage().pixel(1, 1) for row in range(classes.count())]

    def click(place: Any) -> float:
        def shown() -> Any:
            return view.grab(QtCore.QRect(place - QtCore.QPoint(2, 2), QtCore.QSize(5, 5))).toImage()

        before = shown()
        classes.setCurrentRow(next(row for row, colour in enumerate(colours) if colour != before.pixel(2, 2)))
        started = time.perf_counter()
        QTest.mouseClick(view, LEFT, pos=place)
        seconds_until(lambda: shown() != before, 1)
        seconds = time.perf_counter() - started
        QTest.qWait(300)
        return seconds

    times = [
        click(QtCore.QPoint(view.width() * x // 6, view.height() * y // 5)) for x in range(1, 6) for y in range(1, 5)
    ]
    QTest.mouseClick(widget("learn"), LEFT)
    learning = seconds_until(lambda: "was learnt" in widget("status").text())
    print(
        f"{len(times)} clicks: median {1000 * statistics.median(times):.0f} ms; learning {learning:.1f} s", flush=True
    )
    os._exit(0)


QtCore.QTimer.singleShot(1000, main)
