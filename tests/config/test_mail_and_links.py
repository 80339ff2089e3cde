import ssl

from aiosmtpd.controller import Controller

from tests.support.processes import free_port, run
from tests.support.server import Stepmark


class Mailbox(list):
    async def handle_DATA(self, server, session, envelope):
        self.extend(envelope.rcpt_tos)
        return "250 OK"


def test_smtps_speaks_tls_from_the_first_byte(tmp_path):
    certificate, key, port = tmp_path / "certificate.pem", tmp_path / "key.pem", free_port()
    names = ["-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost"]
    run(
        "openssl",
        "req",
        "-x509",
        "-newkey",
        "rsa:2048",
        "-nodes",
        *names,
        "-keyout",
        key,
        "-out",
        certificate,
    )
    (tls := ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)).load_cert_chain(certificate, key)
    (receiver := Controller(received := Mailbox(), "127.0.0.1", port, ssl_context=tls)).start()
    own = {"STEPMARK_URL": "https://stepmark.example", "SSL_CERT_FILE": str(certificate)}
    try:
        send = "from django.core.mail import send_mail; send_mail('Hello', '', None, ['ann@corp.example'])"
        Stepmark(tmp_path, EMAIL_URL=f"smtps://localhost:{port}", **own).migrated().run("shell", "-c", send)
    finally:
        receiver.stop()
    assert received == ["ann@corp.example"]
    show = "from django.conf import settings as s; print(s.EMAIL_PORT, s.EMAIL_USE_SSL, s.EMAIL_USE_TLS)"
    for url, expected in (("smtps://mail", "465 True False"), ("smtps://mail:587", "587 False True")):
        assert Stepmark(tmp_path, EMAIL_URL=url, **own).run("shell", "-v0", "-c", show) == expected


def test_a_link_that_a_command_prints_has_the_servers_port(tmp_path):
    with Stepmark(tmp_path).migrated() as server:
        link = server.run("user", "add", "ann@corp.example", "--team", "Support", "--role", "owner")
        assert link.startswith(f"{server.url}/welcome/")
