"""Run by `make qgis` in a copy of sample_data/: opens its project, which it makes the first time."""

from pathlib import Path

from qgis.core import QgsFillSymbol, QgsProject, QgsRasterLayer, QgsSettings, QgsVectorLayer
from qgis.PyQt.QtWidgets import QDockWidget
from qgis.utils import iface, loadPlugin, startPlugin


def make_project(project: QgsProject, file: Path) -> None:
    for name in ("reference", "before", "after"):
        image = project.addMapLayer(QgsRasterLayer(str(file.with_name(f"{name}.tif")), name))
    for name, colour in (("cover_labels", "cyan"), ("change_labels", "yellow")):
        labels = QgsVectorLayer(str(file.with_name(f"{name}.geojson")), name)
        outline = {"style": "no", "outline_color": colour, "outline_width": "0.4"}
        labels.renderer().setSymbol(QgsFillSymbol.createSimple(outline))
        project.addMapLayer(labels)
    project.setCrs(image.crs())
    for node in project.layerTreeRoot().children():
        node.setExpanded(False)
    iface.mapCanvas().setExtent(image.extent())
    project.write(str(file))


def main() -> None:
    QgsSettings().setValue("PythonPlugins/fewmap", True)
    if loadPlugin("fewmap"):
        startPlugin("fewmap")
    file = Path("sample.qgz").resolve()
    if file.exists():
        iface.addProject(str(file))
    else:
        make_project(QgsProject.instance(), file)
    iface.mainWindow().showMaximized()
    iface.mainWindow().findChild(QDockWidget, "ProcessingToolbox").show()


main()
