"""Runs on Windows. It uses sayso in its console, and saves what the screen then shows."""
import ctypes
import json
import struct
import subprocess
import sys

import sayso

windows = ctypes.WinDLL("kernel32")
windows.GetStdHandle.restype = ctypes.c_void_p
keyboard, screen = (ctypes.c_void_p(windows.GetStdHandle(number)) for number in (-10, -11))
done = ctypes.byref(ctypes.c_ulong())
COMMAND = [sys.executable, "-m", "sayso", "speak"]


def type_in(text):
    for character in text:
        key = 13 if character == "\r" else 0
        event = struct.pack("<HxxiHHHHI", 1, True, 1, key, 0, ord(character), 0)
        windows.WriteConsoleInputW(keyboard, event, 1, done)


windows.SetConsoleCP(437)
windows.SetConsoleOutputCP(437)
subprocess.run([*COMMAND, "-t", "žąsis €5"])
subprocess.run([*COMMAND, "nėra.txt"])
type_in("привет €2\r")
with subprocess.Popen(COMMAND) as reader:
    type_in("\x1a\r")
with open("in.txt", "w", encoding="utf-8") as file:
    file.write("ελ €1\n")
sayso.run_files("speak", ["in.txt"], "-")

cells = ctypes.create_unicode_buffer(4001)
windows.ReadConsoleOutputCharacterW(screen, cells, 4000, 0, done)
with open("seen.json", "w") as file:
    json.dump({"screen": " ".join(cells.value.split()),
               "code page": windows.GetConsoleOutputCP()}, file)
