"""Everyday tasks in Debian's phpMyAdmin, on a MariaDB of its own."""

import re
import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests.bench.chores.tasks import link, type_over
from tests.bench.faults.tasks import App
from tests.bench.first_contact.trials import Task
from tests.support.processes import ROOT, free_port, run
from tests.support.wordpress import WordPress, mariadb, php_server

CONFIG = """<?php
$cfg['blowfish_secret'] = str_repeat('x', 32);
$cfg['Servers'][1] = ['auth_type' => 'config', 'user' => 'root', 'AllowNoPassword' => true];
$cfg['Servers'][1]['socket'] = '{socket}';
$cfg['TempDir'] = '{folder}/tmp';
$cfg['VersionCheck'] = false;
$cfg['SendErrorReports'] = 'never';
$cfg['PmaNoRelation_DisableWarning'] = true;
$cfg['Lang'] = '{language}';
"""
TABLES = ["invoices", "invoices_old", "parcels", "people"]
PEOPLE = ["Ann Lee", "Ann Lee-Smith", "Bo Chan", "Cy Diaz"]
SHOP = "/index.php?route=/database/structure&db=shop"
ROWS = "/index.php?route=/sql&db=shop&table=people&pos=0"
TABLE, PERSON, TOWN = ("parcels", "invoices"), ("Bo Chan", "Ann Lee"), ("Leeds", "Porto")
DUMPS = tuple(Path(tempfile.gettempdir(), each) for each in ("north.sql", "south.sql"))


def tab(me, route):
    me.click(me.page.locator(f"#topmenu > li > a[href*='route={route}']").first)


def succeeded(me):
    me.see_selector(".alert-success")


def create_database(me, name):
    tab(me, "/server/databases")
    me.type("#text_create_db", name)
    me.click("#buttonGo")
    me.see_selector("#createTableMinimalForm")


def insert_row(me, person, town):
    tab(me, "/table/change")
    me.type("#field_2_3", person)
    me.type("#field_3_3", town)
    me.click(me.page.locator("#insertForm [type=submit]").first)
    succeeded(me)


def command_of(me, person, route):
    row = me.page.locator("table.table_results tr", has=me.page.get_by_text(person, exact=True))
    return row.locator(route).first


def edit_row(me, person, town):
    me.click(command_of(me, person, "td.edit_row_anchor a"))
    type_over(me, "#field_3_3", town)
    me.click(me.page.locator("#insertForm [type=submit]").first)
    me.see_selector("table.table_results")


def delete_row(me, person):
    me.page.once("dialog", lambda dialog: dialog.accept())
    me.click(row := command_of(me, person, "a.delete_row"))
    row.wait_for(state="detached")


def drop_table(me, table):
    row = me.page.locator("#tablesForm tr", has=me.page.get_by_role("link", name=table, exact=True))
    me.click(row.locator("a.drop_table_anchor"))
    me.click(".submitOK:visible")
    row.wait_for(state="hidden")


def rename_table(me, table, name):
    me.click(link(me, table, "#tablesForm"))
    me.see_selector("#topmenu a[href*='route=/table/change']")
    tab(me, "/table/operations")
    type_over(me, "#tableOptionsForm [name=new_name]", name)
    with me.page.expect_response(lambda each: each.request.method == "POST" and "operations" in each.url):
        me.click("#tableOptionsForm [type=submit]")


def run_query(me, query):
    tab(me, "/database/sql")
    me.type("#sqlqueryform .CodeMirror", query)
    me.click("#button_submit_query")
    succeeded(me)


def import_file(me, dump):
    tab(me, "/database/import")
    me.upload("#input_import_file", dump)
    me.click("#buttonGo")
    succeeded(me)


class PhpMyAdmin(App):
    name, other_language = "phpmyadmin", "ja"
    tasks = [
        Task(
            create_database,
            "/index.php",
            lambda name: {f"database {name}": {}},
            {"name": ("depot", "archive")},
        ),
        Task(
            insert_row,
            ROWS,
            lambda person, town: {f"person {person}": {"town": town}},
            {"person": ("Di Evans", "Ed Frost"), "town": TOWN},
        ),
        Task(
            edit_row,
            ROWS,
            lambda person, town: {f"person {person}": {"town": town}},
            {"person": PERSON, "town": TOWN},
        ),
        Task(delete_row, ROWS, lambda person: {f"person {person}": None}, {"person": PERSON}),
        Task(drop_table, SHOP, lambda table: {f"table {table}": None}, {"table": TABLE}),
        Task(
            rename_table,
            SHOP,
            lambda table, name: {f"table {table}": None, f"table {name}": {}},
            {"table": TABLE, "name": ("boxes", "bills")},
        ),
        Task(
            run_query,
            SHOP,
            lambda query: {f"table {query.split()[2]}": {}},
            {"query": ("CREATE TABLE boxes (id int);", "CREATE TABLE bills (id int);")},
        ),
        Task(import_file, SHOP, lambda dump: {f"table {dump.stem}": {}}, {"dump": DUMPS}),
    ]

    @contextmanager
    def serve(self):
        run(ROOT / ".ci/programs", "phpmyadmin", "mariadb-server", "php-cli", "php-mysql")
        self.tree, port = self.folder / "phpmyadmin", free_port()
        run("cp", "-rL", "/usr/share/phpmyadmin", self.tree)
        vendor = self.tree / "libraries/vendor_config.php"
        vendor.write_text(
            re.sub(r"('configFile' =>).*", r"\1 ROOT_PATH . 'config.inc.php',", vendor.read_text())
        )
        for dump in DUMPS:
            dump.write_text(f"CREATE TABLE {dump.stem} (id int);")
        with mariadb(self.folder) as socket:
            self.database = WordPress(socket, "")
            self.restore("seeded")
            self.speak("en", None)
            with php_server(self.tree, port, "/index.php"):
                yield f"http://127.0.0.1:{port}"

    def _sql(self, statements):
        return self.database.sql(statements, database="mysql")

    def read(self):
        data = {f"database {name}": {} for (name,) in self._sql("SHOW DATABASES")}
        data |= {f"table {name}": {} for (name,) in self._sql("SHOW TABLES IN shop")}
        return data | {
            f"person {name}": {"town": town} for name, town in self._sql("SELECT name, town FROM shop.people")
        }

    def keep(self, name):
        """`restore` makes the data anew."""

    def restore(self, name):
        columns = "(id int PRIMARY KEY AUTO_INCREMENT, name varchar(30), town varchar(30))"
        rows = ", ".join(f"('{each}', 'York')" for each in PEOPLE)
        self._sql(
            "".join(f"DROP DATABASE IF EXISTS {each};" for each in ("shop", "depot", "archive"))
            + "CREATE DATABASE shop;"
            + "".join(f"CREATE TABLE shop.{each} {columns};" for each in TABLES)
            + f"INSERT INTO shop.people (name, town) VALUES {rows};"
        )

    def sign_in(self, page, origin):
        page.goto(f"{origin}/index.php")

    def speak(self, language, context):
        settings = CONFIG.format(socket=self.database.socket, folder=self.folder, language=language)
        (self.tree / "config.inc.php").write_text(settings)

    def names_of(self, value):
        return [value, str(PEOPLE.index(value) + 1)] if value in PEOPLE else [value]
