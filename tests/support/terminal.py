"""Runs a command as a job in a real pseudo-terminal, as a shell would."""

import os
import pty
import re
import select
import signal
import termios
import time

ENTER, LEAVE = "\033[?1049h", "\033[?25h\033[?1049l"
PATIENCE = 90  # seconds, which only a failure takes


def run_job(command: tuple[str, ...], reports: int) -> None:
    """A process group with no parent in its session cannot be suspended, so this stays as one."""
    signal.signal(signal.SIGTTOU, signal.SIG_IGN)
    job = os.fork()
    if not job:
        os.setpgid(0, 0)
        os.tcsetpgrp(0, os.getpid())
        for number in signal.SIGTTOU, signal.SIGINT, signal.SIGQUIT, signal.SIGTSTP, signal.SIGHUP:
            signal.signal(number, signal.SIG_DFL)
        os.execvp(command[0], command)
    os.write(reports, b"%d\n" % job)
    while os.WIFSTOPPED(status := os.waitpid(job, os.WUNTRACED)[1]):
        os.write(reports, b"stopped\n")
    os.write(reports, b"%d\n" % os.waitstatus_to_exitcode(status))
    time.sleep(PATIENCE)


class Terminal:
    def __init__(self, *command: str, rows: int = 24) -> None:
        self.master, self.slave = pty.openpty()
        termios.tcsetwinsize(self.slave, (rows, 80))
        self.settings = termios.tcgetattr(self.slave)
        self.received = b""
        reading, writing = os.pipe()
        self.shell = os.fork()
        if not self.shell:
            os.close(self.master)
            os.login_tty(self.slave)
            run_job(command, writing)
            os._exit(0)
        self.reports = os.fdopen(reading, "rb", 0)
        self.job = int(self.reports.readline())

    def __enter__(self) -> "Terminal":
        return self

    def __exit__(self, *_: object) -> None:
        os.kill(self.shell, signal.SIGKILL)
        os.waitpid(self.shell, 0)
        os.close(self.master)
        os.close(self.slave)

    def read(self, seconds: float) -> bool:
        ready = bool(select.select([self.master], [], [], seconds)[0])
        if ready:
            self.received += os.read(self.master, 1 << 16)
        return ready

    def text(self) -> str:
        return self.received.decode(errors="replace").replace("\r", "")

    def screen(self) -> str:
        """The last frame that has come whole."""
        frames = re.findall(r"\033\[H(.*?)\033\[J", self.text(), re.S)
        return str(frames[-1]).replace("\033[K", "") if frames else ""

    def expect(self, pattern: str) -> None:
        deadline = time.monotonic() + PATIENCE
        while not re.search(pattern, self.screen()):
            assert time.monotonic() < deadline, (pattern, self.screen(), self.text()[-300:])
            self.read(0.1)

    def type(self, keys: str) -> None:
        os.write(self.master, keys.encode())

    def outcome(self) -> str:
        """Waits until the job stops or ends: "stopped", its exit code, or minus its signal."""
        deadline = time.monotonic() + PATIENCE
        while not select.select([self.reports], [], [], 0)[0]:
            assert time.monotonic() < deadline, self.screen()
            self.read(0.01)
        while self.read(0.02):
            pass
        return self.reports.readline().decode().strip()

    def is_restored(self) -> bool:
        return (termios.tcgetattr(self.slave) == self.settings
                and self.text().rfind(LEAVE) > self.text().rfind(ENTER))
