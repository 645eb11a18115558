"""Machines of their own for real processes: network namespaces joined by a bridge."""

import os
import shutil
import subprocess

from harness import need

MACHINES = ("host", "ana", "bao")


class Lan:
    def __init__(self, cabo):
        self._cabo, self._tag = cabo, f"cabo{os.urandom(4).hex()}"

    def build(self):
        made = shutil.which("ip") and subprocess.run(["ip", "netns", "add", f"{self._tag}-switch"])
        need(made and made.returncode == 0, "iproute2 and the right to make network namespaces")
        self.ip("switch", "link add bridge0 up type bridge mcast_snooping 0")
        for number, name in enumerate(MACHINES, 1):
            subprocess.run(["ip", "netns", "add", f"{self._tag}-{name}"], check=True)
            self.ip("switch", f"link add {name} type veth peer name eth0 netns {self._tag}-{name}")
            self.ip("switch", f"link set dev {name} master bridge0 up")
            self.ip(name, f"address add 192.0.2.{number}/24 dev eth0")
            self.ip(name, f"address add 2001:db8::{number}/64 dev eth0 nodad")
            for device in ("eth0", "lo"):
                self.ip(name, f"link set {device} up")

    def remove(self):
        for name in ("switch", *MACHINES) if shutil.which("ip") else ():
            subprocess.run(["ip", "netns", "delete", f"{self._tag}-{name}"], capture_output=True)

    def ip(self, machine, command):
        subprocess.run(["ip", "-n", f"{self._tag}-{machine}", *command.split()], check=True)

    def on(self, machine):
        """What to put before a command."""
        return ("ip", "netns", "exec", f"{self._tag}-{machine}")

    def start(self, machine, *words):
        return self._cabo.start(*words, prefix=self.on(machine), env={"CABO_HOME": machine})
