"""The real parts that tests and benchmarks start on loopback."""

import asyncio
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import httpx2
import psycopg
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from paho.mqtt import publish

LOOPBACK = "127.0.0.1"
ROOT = Path(__file__).parent.parent
IS_ROOT = hasattr(os, "geteuid") and os.geteuid() == 0


def find_program(name):
    """Debian keeps Mosquitto and PostgreSQL's server programs off a user's PATH."""
    others = ["/usr/sbin", *map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True))]
    return shutil.which(name, path=os.pathsep.join([os.environ.get("PATH", ""), *others]))


def free_port():
    with socket.create_server((LOOPBACK, 0)) as listener:
        return listener.getsockname()[1]


def wait_for(condition, what="the condition", patience=40):
    give_up = time.monotonic() + patience
    while not (result := condition()):
        assert time.monotonic() < give_up, f"gave up waiting for {what}"
        time.sleep(0.02)
    return result


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex((LOOPBACK, port)) == 0


def clean_environment(**settings):
    kept = {name: value for name, value in os.environ.items() if not name.startswith("MONITOR_")}
    return kept | {f"MONITOR_{name.upper()}": str(value) for name, value in settings.items() if value}


class Mosquitto:
    """A broker on the shipped settings, with only its ports, folder and log changed."""

    user, password = "monitor", "broker-secret"

    def __init__(self, folder, certificate=None):
        folder.mkdir()
        self.port, self.tls_port, self._folder, self._users = free_port(), free_port(), folder, set()
        config = (ROOT / "config" / "mosquitto.conf").read_text()
        if certificate:
            config = re.sub(r"^#(?=listener|certfile|keyfile)", "", config, flags=re.MULTILINE)
            certificate.private_key_pem.write_to_path(folder / "privkey.pem")
            certificate.cert_chain_pems[0].write_to_path(folder / "fullchain.pem")
        for usual, port in ((1883, self.port), (8883, self.tls_port)):
            config = config.replace(f"listener {usual}", f"listener {port} {LOOPBACK}")
        config = re.sub(r"/mosquitto/(data|config(/certs)?)", str(folder), config)
        config += f"log_type all\nlog_dest file {folder}/log\n" + ("user root\n" if IS_ROOT else "")
        (folder / "mosquitto.conf").write_text(config)
        shutil.copy(ROOT / "config" / "mosquitto.acl", folder)
        (folder / "passwords").touch()
        self._add_user(self.user)
        self.url = f"mqtt://{self.user}:{self.password}@{LOOPBACK}:{self.port}"

    def start(self):
        command = [find_program("mosquitto"), "-c", self._folder / "mosquitto.conf"]
        self._process = subprocess.Popen(command, stderr=subprocess.DEVNULL)
        wait_for(lambda: is_listening(self.port), "Mosquitto")
        return self

    def stop(self):
        """It misses a signal that comes just after it has begun to listen."""
        wait_for(lambda: self._process.terminate() or self._process.poll() is not None, "Mosquitto to stop")

    @property
    def log(self):
        return (self._folder / "log").read_text()

    def allow(self, rules):
        (self._folder / "mosquitto.acl").write_text(rules)
        self._reload()

    def admit(self, source):
        if source not in self._users:
            self._add_user(source)
            self._reload()

    def publish(self, source, *payloads, retain=False, topic=None, qos=1):
        """Signed in as that source's device."""
        self.admit(source)
        messages = [(topic or f"monitor/sources/{source}/readings", payload, qos, retain) for payload in payloads]
        publish.multiple(messages, LOOPBACK, self.port, auth={"username": source, "password": self.password})

    def _add_user(self, name):
        self._users.add(name)
        command = [find_program("mosquitto_passwd"), "-b", self._folder / "passwords", name, self.password]
        subprocess.run(command, check=True)

    def _reload(self):
        before = self.log.count("Reloading config")
        self._process.send_signal(signal.SIGHUP)
        wait_for(lambda: self.log.count("Reloading config") > before, "Mosquitto to reload")


class WebServer:
    """Stands in for a web service, or a webhook. `answer` gives the status, body and any headers."""

    def __init__(self, answer):
        self.answer, self.requests = answer, []
        outer = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                request = SimpleNamespace(query=dict(parse_qsl(urlsplit(self.path).query)), path=self.path, body=body)
                request.headers = self.headers
                outer.requests.append(request)
                status, answer, *headers = outer.answer(request)
                content = answer if isinstance(answer, bytes) else answer.encode()
                self.send_response(status)
                for name, value in ({"Content-Length": len(content)} | dict(*headers)).items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(content)

            do_POST = do_GET

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer((LOOPBACK, 0), Handler)
        self.address = f"{LOOPBACK}:{self._server.server_port}"
        Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()

    def stop(self):
        self._server.shutdown()
        self._server.server_close()


class MailServer:
    def __init__(self, login=None, **options):
        self.port, self.mails, self.accepted_at = free_port(), [], []
        self.refused = {}
        """The reply that each of these addresses gets."""
        self.busy_for = 0
        """How many mails to read in full and then turn down for now. They are kept in `turned_down`."""
        self.turned_down = []
        self.hangs = lambda address: False
        """For as long as this is true of an address, it gets no reply. Each that was kept waiting is in `hung`."""
        self.hung = []
        self.refusal = None
        """The reply to each mail once it has been read. They too are kept in `turned_down`."""
        self.ponders = lambda address: False
        """For as long as this is true of an address, its mail has been taken but not acknowledged."""
        self.greetings = []
        self._options = options
        if login:
            check = lambda *given: AuthResult(success=tuple(given[-1]) == login, handled=False)  # noqa: E731
            self._options |= {"authenticator": check, "auth_required": True}
        self.url = f"smtp://{LOOPBACK}:{self.port}"

    def start(self):
        self._controller = Controller(self, LOOPBACK, self.port, server_hostname="mail.example", **self._options)
        self._controller.start()
        return self

    def stop(self):
        self._controller.stop()

    def to(self, address):
        return [message_from_bytes(mail, policy=policy.default) for to, mail in self.mails if to == [address]]

    async def handle_RCPT(self, server, session, envelope, address, options):
        if self.hangs(address):
            self.hung.append(address)
            while self.hangs(address):
                await asyncio.sleep(0.02)
        if address in self.refused:
            return self.refused[address]
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.greetings.append(session.host_name)
        if self.refusal or len(self.turned_down) < self.busy_for:
            self.turned_down.append(message_from_bytes(envelope.content, policy=policy.default))
            return self.refusal or "451 Try again later"
        self.accepted_at.append(time.monotonic())
        self.mails.append((envelope.rcpt_tos, envelope.content))
        while self.ponders(envelope.rcpt_tos[0]):
            await asyncio.sleep(0.02)
        return "250 OK"


class Postgres:
    _as_owner = ("runuser", "-u", "postgres", "--") if IS_ROOT else ()

    def __init__(self):
        self.port, self._folder, self._made = free_port(), tempfile.mkdtemp(prefix="monitor-postgres-"), 0
        if IS_ROOT:  # PostgreSQL will not run as root.
            shutil.chown(self._folder, "postgres")
        self._run("initdb", "--auth=trust", "--username=monitor", "--encoding=UTF8", "--no-sync")

    def start(self, fsync="off"):
        options = f"-p {self.port} -h {LOOPBACK} -k {self._folder} -c fsync={fsync} -c max_connections=200"
        self._run("pg_ctl", "start", "--wait", "--log", f"{self._folder}/log", "-o", options)
        return self

    def stop(self, mode="fast"):
        self._run("pg_ctl", "stop", f"--mode={mode}")

    def crash(self):
        """With no checkpoint, so the next start has to replay its log. It may have gone down by itself."""
        with suppress(subprocess.CalledProcessError):
            self.stop("immediate")

    def fill_disk(self):
        """None of its processes can write to a file from now on."""
        first = (Path(self._folder) / "postmaster.pid").read_text().split()[0]
        limit = [*self._as_owner, "prlimit", "--fsize=0:", "--pid"]
        subprocess.run([*limit, first], check=True, cwd="/")
        for status in Path("/proc").glob("[0-9]*/status"):
            with suppress(OSError):  # It may have ended.
                if f"PPid:\t{first}\n" in status.read_text():
                    subprocess.run([*limit, status.parent.name], cwd="/")

    def remove(self):
        self.stop()
        shutil.rmtree(self._folder)

    def new_database(self, like="/template1"):
        self._made += 1
        self._execute(f"CREATE DATABASE town{self._made} TEMPLATE {urlsplit(like).path[1:]}")
        return f"postgresql://monitor@{LOOPBACK}:{self.port}/town{self._made}"

    def drop(self, url):
        self._execute(f"DROP DATABASE {urlsplit(url).path[1:]} WITH (FORCE)")

    def _execute(self, statement):
        with psycopg.connect(host=LOOPBACK, port=self.port, user="monitor", dbname="postgres", autocommit=True) as db:
            db.execute(statement)

    def _run(self, program, *arguments):
        command = [*self._as_owner, find_program(program)]
        subprocess.run([*command, "-D", self._folder, *arguments], check=True, cwd="/", stdout=subprocess.DEVNULL)


class Service:
    """`monitor serve`, `demo` or `worker`, in a process of its own."""

    def __init__(self, log, environment, *command):
        self._log = log
        with log.open("w") as file:
            name, *options = command or ["serve"]
            self.health_file = log.with_suffix(".alive") if name == "worker" else None
            place = ["--health-file", self.health_file] if self.health_file else ["--port", "0"]
            arguments = [sys.executable, "-m", "monitor", name, *place, *options]
            self.process = subprocess.Popen(arguments, env=environment, stdout=file, stderr=file)
        self.url = "" if self.health_file else wait_for(self._address, "the service to listen", patience=90)
        limits = httpx2.Limits(keepalive_expiry=2)  # Or a request could cross the server's closing of its connection.
        self.http = httpx2.Client(base_url=self.url, trust_env=False, timeout=30, limits=limits)

    @property
    def output(self):
        return self._log.read_text()

    def ready(self):
        if self.health_file:
            wait_for(self.health_file.exists, "the health file", patience=90)
        else:
            wait_for(lambda: self.http.get("/healthz").status_code == 200, "/healthz")
        return self

    def stop(self, how=signal.SIGTERM):
        self.http.close()
        self.process.send_signal(how)
        return self.process.wait(30)

    def _address(self):
        assert self.process.poll() is None, self.output
        found = re.search(r"Serving on (\S+)/ ", self.output)
        return found and found[1]
