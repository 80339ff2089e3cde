"""Debian's WordPress, started from a copy with no data, on a MariaDB of its own that has no port."""

import getpass
import os
import shutil
import signal
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tests.support.apps import PASSWORD
from tests.support.processes import ROOT, Process, answers, free_port, require, run

PACKAGE = Path("/usr/share/wordpress")
PACKAGES = [
    "wordpress",
    "wordpress-l10n",
    "wordpress-theme-twentytwentythree",
    "mariadb-server",
    "php-cli",
    "php-mysql",
    "php-xml",
    "php-mbstring",
]
SERVER = Path("/usr/sbin/mariadbd")
# Its address follows the Host header, so that it also works behind a proxy.
CONFIG = """<?php
define('DB_NAME', 'wordpress');
define('DB_USER', 'root');
define('DB_PASSWORD', '');
define('DB_HOST', 'localhost:{socket}');
define('DB_CHARSET', 'utf8mb4');
define('WP_HOME', 'http://' . ($_SERVER['HTTP_HOST'] ?? '127.0.0.1'));
define('WP_SITEURL', WP_HOME);
define('WP_HTTP_BLOCK_EXTERNAL', true);
define('DISABLE_WP_CRON', true);
define('AUTOMATIC_UPDATER_DISABLED', true);
define('DISALLOW_FILE_MODS', true);
define('CONCATENATE_SCRIPTS', false);
$table_prefix = 'wp_';
require_once ABSPATH . 'wp-settings.php';
"""


@dataclass
class WordPress:
    socket: Path
    url: str

    def sql(self, statements, database="wordpress"):
        """The rows that the statements select, each a list of texts."""
        client = ["mariadb", "--no-defaults", f"--socket={self.socket}", "--user=root", "--batch"]
        client += ["--skip-column-names", "--default-character-set=utf8mb4"]
        return [line.split("\t") for line in run(*client, database, input=statements).splitlines()]


@contextmanager
def mariadb(folder):
    """The path of its socket, which has to be shorter than a test's own folder allows."""
    options = ["--no-defaults", f"--datadir={folder / 'mariadb'}", f"--user={getpass.getuser()}"]
    options += ["--innodb-log-file-size=8M", "--innodb-flush-log-at-trx-commit=0"]
    run("mariadb-install-db", *options, "--auth-root-authentication-method=normal", "--skip-test-db")
    with tempfile.TemporaryDirectory() as short:
        socket = Path(short) / "socket"
        command = [SERVER, *options, "--skip-networking", f"--socket={socket}"]
        with Process(command, folder / "mariadb.log") as process:
            process.wait_until(lambda: "ready for connections" in process.output)
            yield socket


@contextmanager
def serve(folder, locale, titles):
    """Starts WordPress with a post for each of `titles`, and installs its packages if they are missing."""
    run(ROOT / ".ci/programs", *PACKAGES)
    require(PACKAGE.exists() and SERVER.exists(), f"On Debian: apt install {' '.join(PACKAGES)}")
    tree, port = folder / "wordpress", free_port()
    shutil.copytree(PACKAGE, tree, ignore=shutil.ignore_patterns(".htaccess", "*.po"))
    with mariadb(folder) as socket:
        site = WordPress(socket, f"http://127.0.0.1:{port}")
        site.sql("CREATE DATABASE wordpress CHARACTER SET utf8mb4", database="mysql")
        (tree / "wp-config.php").write_text(CONFIG.format(socket=socket))
        run("php", Path(__file__).with_suffix(".php"), locale, PASSWORD, *titles, cwd=tree)
        with php_server(tree, port, "/wp-login.php"):
            yield site


@contextmanager
def php_server(tree, port, path):
    command = [
        "php",
        "-d",
        "opcache.enable_cli=1",
        "-d",
        "opcache.revalidate_freq=0",
        "-S",
        f"127.0.0.1:{port}",
    ]
    options = {"cwd": tree, "env": os.environ | {"PHP_CLI_SERVER_WORKERS": "3"}, "process_group": 0}
    with Process(command, tree.with_name("app.log"), **options) as process:
        try:
            process.wait_until(lambda: answers(f"http://127.0.0.1:{port}{path}"))
            yield
        finally:
            os.killpg(process.child.pid, signal.SIGTERM)  # Its workers would outlive it.


def sign_in(page, origin):
    page.goto(f"{origin}/wp-login.php?redirect_to={origin}/wp-admin/edit.php")
    # The page moves the focus a moment after it has loaded.
    page.locator("#user_login:focus").fill("admin")
    page.locator("#user_pass").fill(PASSWORD)
    page.locator("#wp-submit").click()
    page.locator("#the-list").wait_for()
