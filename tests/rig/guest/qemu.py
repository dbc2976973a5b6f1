"""A QEMU process, with its console and its monitor."""

import json
import re
import subprocess
import time

from tests.rig.guest.image import DIES_WITH_PARENT

LIMIT_SECONDS = 1200
"""For any wait. A boot on a busy machine takes minutes."""

_HARDWARE = (
    # KVM is not used even where its device opens: nested, it can hang before the kernel's first line.
    "-accel tcg -m 512 -smp 1 -nodefaults -display none -serial file:console.log -qmp stdio",
    # A reset within one process costs minutes before the kernel starts, so a reboot ends the process.
    "-no-reboot -S",
    "-drive file=boot.qcow2,if=none,id=boot,cache=unsafe -device nvme,drive=boot,serial=boot",
    "-drive file=seed.tar,if=virtio,format=raw,readonly=on",
    "-device virtio-scsi-pci -device virtio-rng-pci -device virtio-net-pci,netdev=net,romfile=",
    # `restrict` drops all that the guest sends, but for its answers on the forwarded port.
    "-netdev user,id=net,restrict=on,ipv6=off,net=198.18.0.0/24,hostfwd=tcp:127.0.0.1:0-198.18.0.15:22",
)
_KERNEL_OPTIONS = (
    "root=PARTUUID=00000001-01 rootwait rw console=ttyS0 quiet net.ifnames=0"
    " mitigations=off nokaslr no_timer_check cryptomgr.notests init_on_alloc=0 audit=0"
    " tsc=reliable modprobe.blacklist=ata_piix,ata_generic,kvm_amd,powernow_k8,acpi_cpufreq,pcc_cpufreq"
    " systemd.default_timeout_start_sec=1200"
)


class Qemu:
    """Boots `boot.qcow2` and `seed.tar` of a folder, once it is sent the command `cont`."""

    def __init__(self, folder, kernel, uuid, kernel_options=""):
        self._console = folder / "console.log"
        command = [*DIES_WITH_PARENT, "qemu-system-x86_64", *" ".join(_HARDWARE).split()]
        command += ["-uuid", uuid, "-kernel", kernel, "-append", f"{_KERNEL_OPTIONS} {kernel_options}"]
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(command, cwd=folder, stdin=pipe, stdout=pipe, text=True)
        self.execute("qmp_capabilities")
        forwards = self.execute("human-monitor-command", {"command-line": "info usernet"})
        self.ssh_port = int(re.search(r"HOST_FORWARD.*127\.0\.0\.1 +(\d+)", forwards)[1])

    @property
    def console(self):
        return self._console.read_text(errors="replace")

    def execute(self, command, arguments=None):
        """Runs a QMP command."""
        print(
            json.dumps({"execute": command, "arguments": arguments or {}}),
            file=self._process.stdin,
            flush=True,
        )
        for line in self._process.stdout:
            reply = json.loads(line)
            assert "error" not in reply, reply
            if "return" in reply:
                return reply["return"]
        raise AssertionError(f"QEMU ended with {self._process.wait()}.")

    def wait_until(self, condition, what):
        deadline = time.monotonic() + LIMIT_SECONDS
        while not condition():
            is_running = self._process.poll() is None
            assert is_running and time.monotonic() < deadline, f"No {what}. The console:\n{self.console}"
            time.sleep(0.2)

    def wait_until_off(self):
        self._process.wait(LIMIT_SECONDS)
        self.stop()

    def stop(self):
        """Cuts the power."""
        with self._process:
            self._process.terminate()
