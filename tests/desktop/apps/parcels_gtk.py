"""A form in GTK 3, for the system's Python. It prints what is done in it."""

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gdk, Gtk  # noqa: E402

Gdk.set_program_class("Parcels")
style = Gtk.CssProvider()
style.load_from_data(
    b"#save { background: #ff00ff; color: black; text-shadow: none;"
    b" border: 0; border-radius: 0; box-shadow: none }"
)
Gtk.StyleContext.add_provider_for_screen(Gdk.Screen.get_default(), style, Gtk.STYLE_PROVIDER_PRIORITY_USER)

window = Gtk.Window(title="Parcels", default_width=360)
window.add(form := Gtk.Box(orientation=Gtk.Orientation.VERTICAL, spacing=8, margin=12))
bar, file, archive = Gtk.MenuBar(), Gtk.MenuItem(label="File"), Gtk.MenuItem(label="Archive")
file.set_submenu(menu := Gtk.Menu())
menu.append(archive)
bar.append(file)
form.add(bar)
for name in ("Customer", "PIN"):
    field = Gtk.Entry(visibility=name != "PIN")
    form.add(Gtk.Label(label=name, mnemonic_widget=field, xalign=0))
    form.add(field)
form.add(Gtk.CheckButton(label="Urgent"))
form.add(Gtk.Button(label="Ship", sensitive=False))
form.add(save := Gtk.Button(label="Save", name="save"))
save.connect("clicked", lambda _: print("saved", flush=True))
window.show_all()
Gtk.main()
