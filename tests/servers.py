"""The real parts that tests and benchmarks start on loopback."""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from email import message_from_bytes, policy
from pathlib import Path
from urllib.parse import urlsplit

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
    """A broker on the shipped settings, with only its port, folder and log changed."""

    user, password = "monitor", "broker-secret"

    def __init__(self, folder):
        folder.mkdir()
        self.port, self._config = free_port(), folder / "mosquitto.conf"
        shipped = (ROOT / "config" / "mosquitto.conf").read_text()
        config = shipped.replace("listener 1883", f"listener {self.port} {LOOPBACK}")
        config = config.replace("/mosquitto/data", str(folder)) + f"log_type all\nlog_dest file {folder}/log\n"
        self._config.write_text(config + ("user root\n" if IS_ROOT else ""))
        add_user = [find_program("mosquitto_passwd"), "-c", "-b", folder / "passwords", self.user, self.password]
        subprocess.run(add_user, check=True)
        self.url = f"mqtt://{self.user}:{self.password}@{LOOPBACK}:{self.port}"

    def start(self):
        self._process = subprocess.Popen([find_program("mosquitto"), "-c", self._config], stderr=subprocess.DEVNULL)
        wait_for(lambda: is_listening(self.port), "Mosquitto")
        return self

    def stop(self):
        self._process.terminate()
        self._process.wait()

    @property
    def log(self):
        return self._config.with_name("log").read_text()

    def publish(self, source, *payloads, retain=False):
        messages = [(f"monitor/sources/{source}/readings", payload, 1, retain) for payload in payloads]
        publish.multiple(messages, LOOPBACK, self.port, auth={"username": self.user, "password": self.password})


class MailServer:
    def __init__(self, login=None, **options):
        self.port, self.mails, self.accepted_at = free_port(), [], []
        self.refused = {}
        """The reply that each of these addresses gets."""
        self.busy_for = 0
        """How many mails to read in full and then turn down for now. They are kept in `turned_down`."""
        self.turned_down = []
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
        if address in self.refused:
            return self.refused[address]
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        if len(self.turned_down) < self.busy_for:
            self.turned_down.append(message_from_bytes(envelope.content, policy=policy.default))
            return "451 Try again later"
        self.accepted_at.append(time.monotonic())
        self.mails.append((envelope.rcpt_tos, envelope.content))
        return "250 OK"


class Postgres:
    def __init__(self):
        self.port, self._folder, self._made = free_port(), tempfile.mkdtemp(prefix="monitor-postgres-"), 0
        if IS_ROOT:  # PostgreSQL will not run as root.
            shutil.chown(self._folder, "postgres")
        self._run("initdb", "--auth=trust", "--username=monitor", "--encoding=UTF8", "--no-sync")

    def start(self):
        options = f"-p {self.port} -h {LOOPBACK} -k {self._folder} -c fsync=off -c max_connections=200"
        self._run("pg_ctl", "start", "--wait", "--log", f"{self._folder}/log", "-o", options)
        return self

    def stop(self):
        self._run("pg_ctl", "stop", "--mode=fast")

    def remove(self):
        self.stop()
        shutil.rmtree(self._folder)

    def new_database(self):
        self._made += 1
        self._execute(f"CREATE DATABASE town{self._made}")
        return f"postgresql://monitor@{LOOPBACK}:{self.port}/town{self._made}"

    def drop(self, url):
        self._execute(f"DROP DATABASE {urlsplit(url).path[1:]} WITH (FORCE)")

    def _execute(self, statement):
        with psycopg.connect(host=LOOPBACK, port=self.port, user="monitor", dbname="postgres", autocommit=True) as db:
            db.execute(statement)

    def _run(self, program, *arguments):
        command = [*(["runuser", "-u", "postgres", "--"] if IS_ROOT else []), find_program(program)]
        subprocess.run([*command, "-D", self._folder, *arguments], check=True, cwd="/", stdout=subprocess.DEVNULL)


class Service:
    """`monitor serve` or `monitor demo`, in a process of its own."""

    def __init__(self, log, environment, *command):
        self._log = log
        with log.open("w") as file:
            name, *options = command or ["serve"]
            arguments = [sys.executable, "-m", "monitor", name, "--port", "0", *options]
            self.process = subprocess.Popen(arguments, env=environment, stdout=file, stderr=file)
        self.url = wait_for(self._address, "the service to listen", patience=90)
        self.http = httpx2.Client(base_url=self.url, trust_env=False, timeout=30)

    @property
    def output(self):
        return self._log.read_text()

    def ready(self):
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
