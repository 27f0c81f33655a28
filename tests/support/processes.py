"""Run the command line in a process of its own, and press Ctrl-C on it."""

import os
import signal
import subprocess
import sys

from tests.support.needs import ON_WINDOWS

# Only a process on the same console can raise the event, so this joins that console.
_PRESS_CTRL_C = """
import ctypes, sys
system = ctypes.windll.kernel32
system.FreeConsole()
assert system.AttachConsole(int(sys.argv[1])) and system.SetConsoleCtrlHandler(None, True)
assert system.GenerateConsoleCtrlEvent(0, 0)
"""


def start_command(*words):
    apart = {"creationflags": subprocess.CREATE_NO_WINDOW} if ON_WINDOWS else {"start_new_session": True}
    pipe = subprocess.PIPE
    command = [sys.executable, "-m", "texelier", *map(str, words)]
    return subprocess.Popen(command, stdout=pipe, stderr=pipe, text=True, **apart)


def press_ctrl_c(process):
    """As a terminal does it: the process's children get it too."""
    if ON_WINDOWS:
        subprocess.run([sys.executable, "-c", _PRESS_CTRL_C, str(process.pid)], check=True)
    else:
        os.killpg(process.pid, signal.SIGINT)
