"""The same form in Qt 6."""

from PyQt6 import QtWidgets as Qt

app, window, form = Qt.QApplication(["Dispatch"]), Qt.QMainWindow(), Qt.QFormLayout()
window.setWindowTitle("Parcels")
window.setMinimumWidth(360)
window.menuBar().addMenu("File").addAction("Archive")
form.addRow("Customer", Qt.QLineEdit())
form.addRow("PIN", Qt.QLineEdit(echoMode=Qt.QLineEdit.EchoMode.Password))
form.addRow(Qt.QCheckBox("Urgent"))
form.addRow(Qt.QPushButton("Ship", enabled=False))
form.addRow(
    save := Qt.QPushButton("Save", styleSheet="background: #ff00ff; color: black; border: 0; padding: 8px")
)
save.clicked.connect(lambda: print("saved", flush=True))
window.setCentralWidget(Qt.QWidget())
window.centralWidget().setLayout(form)
window.show()
app.exec()
