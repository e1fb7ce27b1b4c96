"""The click tool on a real canvas, driven by mouse and key events."""

import time
from pathlib import Path

import numpy as np
import pytest
from osgeo import gdal
from qgis import core, gui
from qgis.PyQt import QtCore, QtWidgets, sip
from qgis.PyQt.QtTest import QTest
from support.command import fewmap, report
from support.files import CRS, TRANSFORM, pure_squares, read, read_features, write

Qt = QtCore.Qt


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        QTest.qWait(10)


class User:
    def __init__(self, plugin):
        self.plugin, self.canvas, self.project = plugin, plugin.interface.mapCanvas(), core.QgsProject.instance()
        self.project.write(str(Path("project.qgs").resolve()))
        self.transform, self.crs = TRANSFORM, core.QgsCoordinateReferenceSystem(CRS)
        plugin.dock.show()

    def widget(self, name, kind=None):
        found = self.plugin.dock.findChild(QtWidgets.QWidget, name)
        return sip.cast(found, kind) if kind else found

    def status(self):
        return self.widget("status").text()

    def press(self, name):
        wait_for(self.widget(name).isEnabled)
        QTest.mouseClick(self.widget(name), Qt.LeftButton)

    def start(self, model, *images, crs="EPSG:3857"):
        for name, path in zip(("image", "after"), images, strict=False):
            layer = self.project.addMapLayer(core.QgsRasterLayer(str(path), path.stem))
            self.widget(name, gui.QgsMapLayerComboBox).setLayer(layer)
        self.canvas.setDestinationCrs(core.QgsCoordinateReferenceSystem(crs))
        self.canvas.setExtent(self.canvas.mapSettings().layerExtentToOutputExtent(layer, layer.extent()))
        self.widget("model", gui.QgsFileWidget).setFilePath(str(model))
        self.widget("opacity").setValue(100)
        self.press("start")

    def on_screen(self, x, y):
        place = core.QgsPointXY(*gdal.ApplyGeoTransform(self.transform, x + 0.5, y + 0.5))
        move = core.QgsCoordinateTransform(self.crs, self.canvas.mapSettings().destinationCrs(), self.project)
        return self.canvas.getCoordinateTransform().transform(move.transform(place)).toQPointF().toPoint()

    def click(self, x, y):
        QTest.mouseClick(self.canvas.viewport(), Qt.LeftButton, pos=self.on_screen(x, y))

    def sees(self, x, y, colour):
        wait_for(lambda: self.canvas.viewport().grab().toImage().pixel(self.on_screen(x, y)) & 0xFFFFFF == colour)

    def save(self, name):
        def answer():
            dialog = QtWidgets.QApplication.activeModalWidget()
            line = dialog.findChild(QtWidgets.QLineEdit)
            line.setText(str(Path(name).resolve()))
            QTest.keyClick(line, Qt.Key_Return)

        wait_for(self.widget("save").isEnabled)
        QtCore.QTimer.singleShot(100, answer)
        self.press("save")
        wait_for(lambda: self.status().startswith("Saved"))
        return read(name)


@pytest.fixture
def user(plugin):
    yield User(plugin)
    core.QgsProject.instance().clear()


def middle_of(place, wanted):
    x, y = next(corner for corner in pure_squares(place.classes, wanted, 24) if min(corner) > 40)
    return x + 12, y + 12


def test_click_undo_redo_and_save_in_another_crs(user, place, cover_model):
    colours = [item["colour"] for item in report("info", cover_model)["classes"]]
    x, y = middle_of(place, 2)
    user.start(cover_model, place.before)
    user.sees(x + 2, y, colours[2])
    QTest.keyClick(user.canvas, Qt.Key_4)
    user.click(x, y)
    user.sees(x + 2, y, colours[3])
    assert [click["class"] for click in read_features("before_clicks.gpkg")] == ["3"]
    QTest.keyClick(user.canvas, Qt.Key_Z, Qt.ControlModifier)
    user.sees(x + 2, y, colours[2])
    assert read_features("before_clicks.gpkg") == []
    user.press("redo")
    user.sees(x + 2, y, colours[3])
    fewmap("refine", place.before, "shell.tif", "--model", cover_model, "--clicks", "before_clicks.gpkg")
    assert np.array_equal(user.save("saved.tif"), read("shell.tif"))

    user.project.write()
    user.project.clear()
    user.project.read(str(Path("project.qgs").resolve()))
    user.press("start")
    user.sees(x + 2, y, colours[3])


def test_learning_and_the_next_uncertain_area_for_change(user, place, change_model):
    x, y = middle_of(place, 1)
    user.start(change_model, place.before, place.after)
    wait_for(user.widget("classes").count)
    QTest.keyClick(user.canvas, Qt.Key_2)
    user.click(x, y)
    user.press("learn")
    wait_for(lambda: "change_learnt.safetensors" in user.status())
    options = ("--after", place.after, "--model", change_model)
    fewmap("refine", place.before, "shell.tif", *options, "--clicks", "before_clicks.gpkg", "--retrain")
    assert np.array_equal(user.save("saved.tif"), read("shell.tif"))

    fewmap("suggest", place.before, "patches.gpkg", *options[:3], "change_learnt.safetensors")
    clicked = read_features("before_clicks.gpkg")[0]["geometry"]
    for patch in [item["geometry"] for item in read_features("patches.gpkg") if not item["geometry"].Contains(clicked)][
        :2
    ]:
        user.widget("status").clear()
        user.press("next")
        wait_for(lambda: "unsure" in user.status())
        centre = gdal.ApplyGeoTransform(gdal.InvGeoTransform(TRANSFORM), *patch.Centroid().GetPoint_2D())
        assert (user.on_screen(*centre) - user.canvas.viewport().rect().center()).manhattanLength() < 8


def test_an_image_without_georeferencing(user, place, cover_model):
    user.transform, user.crs = (0, 1, 0, 0, 0, -1), core.QgsCoordinateReferenceSystem()
    x, y = middle_of(place, 2)
    user.start(cover_model, write(Path("plain.tif").resolve(), place.image, transform=None), crs="")
    wait_for(user.widget("classes").count)
    user.click(x, y)
    user.sees(x + 2, y, report("info", cover_model)["classes"][0]["colour"])
    assert user.save("saved.tif")[y, x] == 0


def test_a_model_with_further_inputs_takes_them_in_order(user, place, cover_probe):
    further = [place.after, write(Path("dem.tif").resolve(), np.indices(place.classes.shape)[1].astype("f4"))]
    inputs = [word for path in further for word in ("--with", path)]
    options = ("--labels", cover_probe.marks, "--method", "probe", "--encoder", "none", "--output-model", "m")
    fewmap("segment", place.before, "map.tif", *inputs, *options)
    for i, path in enumerate(further):
        layer = user.project.addMapLayer(core.QgsRasterLayer(str(path), path.stem))
        user.widget(f"with{i + 1}", gui.QgsMapLayerComboBox).setLayer(layer)
    user.start(Path("m").resolve(), place.before)
    user.sees(*middle_of(place, 2), report("info", "m")["classes"][2]["colour"])
    assert np.array_equal(user.save("saved.tif"), read("map.tif"))
    user.project.write()
    user.project.read()
    assert user.widget("with2", gui.QgsMapLayerComboBox).currentLayer().name() == "dem"


def test_a_wrong_model_is_one_message(user, place, change_model):
    user.start(change_model, place.before)
    wait_for(lambda: "is a change model" in user.status())
    assert user.canvas.mapTool() is None
