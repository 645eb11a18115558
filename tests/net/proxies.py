"""Real proxies on loopback, with TLS and a path, set up by the lines in the manual."""

import os
import re
import shutil
import socket
import ssl
import subprocess
from contextlib import suppress
from pathlib import Path

import psutil

from harness import ROOT, need, wait_for, write

NGINX = """daemon off; master_process off; pid {here}/pid; error_log stderr; user {user};
events {{}}
http {{
    access_log off; client_body_temp_path {here}; proxy_temp_path {here};
    fastcgi_temp_path {here}; uwsgi_temp_path {here}; scgi_temp_path {here};
    proxy_read_timeout 3s;
    server {{
        listen 127.0.0.1:{port} ssl;
        ssl_certificate {here}/cert.pem; ssl_certificate_key {here}/key.pem;
        {lines}
    }}
}}"""
CADDY = "{{\nadmin off\nauto_https off\nservers {{\nprotocols h1 h2\n}}\n}}\n{lines}"


def snippet(language, holding=""):
    manual = (ROOT / "docs" / "server.md").read_text(encoding="utf-8")
    return next(s for s in re.findall(rf"```{language}\n(.*?)```", manual, re.S) if holding in s)


class Proxy:
    """Its port is held from the start, since Cabo must be told the address before it runs."""

    def __init__(self, kind):
        need(shutil.which(kind) and shutil.which("openssl"), f"{kind} and openssl")
        self._kind = kind
        self._here, self._process = Path("proxy").absolute(), None
        self._held = socket.create_server(("127.0.0.1", 0))
        self.port = self._held.getsockname()[1]
        self.url = f"https://localhost:{self.port}/cabo"
        self._here.mkdir()
        making = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost"
        making += " -addext subjectAltName=DNS:localhost -keyout key.pem -out cert.pem"
        subprocess.run(
            ["openssl", *making.split()], cwd=self._here, check=True, capture_output=True
        )
        self.trust = {"SSL_CERT_FILE": str(self._here / "cert.pem")}
        self.tls = ssl.create_default_context(cafile=self._here / "cert.pem")

    def start(self, web_port, change=lambda lines: lines):
        here, lines = self._here, change(snippet(self._kind)).replace("7520", str(web_port))
        if self._kind == "nginx":
            user = "root" if os.geteuid() == 0 else "nobody"
            config = NGINX.format(here=here, port=self.port, lines=lines, user=user)
            command = ["nginx", "-e", "stderr", "-c", write(here / "config", config)]
        else:
            site = f"localhost:{self.port} {{\nbind 127.0.0.1\ntls cert.pem key.pem"
            config = CADDY.format(lines=lines.replace("games.example.org {", site))
            command = ["caddy", "run", "--config", write(here / "Caddyfile", config)]
        self._held.close()
        env = {"PATH": os.environ["PATH"], "HOME": str(here)}
        self._process = subprocess.Popen(command, cwd=here, env=env)
        wait_for(self._answers)

    def stop(self):
        self._held.close()
        if self._process:
            self._process.kill()
            self._process.wait()

    def _answers(self):
        assert self._process.poll() is None
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
            return True


def web_port_of(process):
    """The port for pages is the one that is not half of the pair."""
    first = int(process.said("Address:").split()[0].rpartition(":")[2])
    listening = psutil.Process(process.pid).net_connections("tcp")
    [port] = {c.laddr.port for c in listening if c.status == "LISTEN"} - {first, first + 1}
    return port
