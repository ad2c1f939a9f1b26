"""Types a path and Enter into the system's file dialog, which WebDriver cannot reach."""

import ctypes
import sys
import time
from ctypes import byref, c_char_p, c_int, c_uint, c_ulong, c_void_p

path, title = sys.argv[1], sys.argv[2].encode()
x11, xtest = ctypes.CDLL("libX11.so.6"), ctypes.CDLL("libXtst.so.6")
x11.XOpenDisplay.restype = c_void_p
x11.XDefaultRootWindow.restype = x11.XKeycodeToKeysym.restype = c_ulong
x11.XKeysymToKeycode.restype = ctypes.c_ubyte
display = c_void_p(x11.XOpenDisplay(None))
# A window may close, or not be on screen yet, between two calls.
ignore = ctypes.CFUNCTYPE(c_int, c_void_p, c_void_p)(lambda *_: 0)
x11.XSetErrorHandler(ignore)
SHIFT, CONTROL, ALT, HOME, ENTER = 0xFFE1, 0xFFE3, 0xFFE9, 0xFF50, 0xFF0D


def focus_dialog():
    unused, children, count = c_ulong(), ctypes.POINTER(c_ulong)(), c_uint()
    root = c_ulong(x11.XDefaultRootWindow(display))
    x11.XQueryTree(display, root, byref(unused), byref(unused), byref(children), byref(count))
    for window in children[: count.value]:
        name, focused = c_char_p(), c_ulong()
        if x11.XFetchName(display, c_ulong(window), byref(name)) and name.value == title:
            x11.XSetInputFocus(display, c_ulong(window), 1, c_ulong(0))
            x11.XGetInputFocus(display, byref(focused), byref(c_int()))
            if focused.value == window:
                return True
    return False


def press(*symbols):
    codes = [x11.XKeysymToKeycode(display, c_ulong(symbol)) for symbol in symbols]
    for code, is_down in [(code, 1) for code in codes] + [(code, 0) for code in reversed(codes)]:
        xtest.XTestFakeKeyEvent(display, code, is_down, c_ulong(0))
    x11.XSync(display, 0)


if not any(focus_dialog() or time.sleep(0.1) for _ in range(600)):
    sys.exit("The file dialog did not open.")
# An open dialog starts among the recent files, where it takes no path.
for keys in [(ALT, HOME), (CONTROL, ord("l")), (CONTROL, ord("a"))]:
    time.sleep(0.7)
    press(*keys)
for symbol in map(ord, path):
    is_plain = x11.XKeycodeToKeysym(display, x11.XKeysymToKeycode(display, c_ulong(symbol)), 0) == symbol
    press(*([symbol] if is_plain else [SHIFT, symbol]))
# The dialog takes Enter only once it has looked the path up.
for _ in range(30):
    time.sleep(1)
    if not focus_dialog():
        sys.exit()
    press(ENTER)
sys.exit("The file dialog did not close.")
