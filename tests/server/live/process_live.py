#!/usr/bin/python3
"""Takes the flags of `driftless process --causal`, and gets the result from the live server instead, in real time.

The server plays each video as a camera, `replay` plays each BVH as a suit, and `watch` saves what comes out. A scorer
of `process` can so score `serve`. The server is not told the camera's delay. DRIFTLESS_PROGRAM names the program.
"""
import argparse
import contextlib
import json
import os
import re
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from itertools import zip_longest
from pathlib import Path

PROGRAM = os.environ.get("DRIFTLESS_PROGRAM", "build/driftless")
FILM_SCRIPT = Path(__file__).resolve().parents[2] / "browser/film.js"
LEAD_IN_S = 5


def parse_flags():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", choices=["process"])
    parser.add_argument("--causal", action="store_true")
    for flag in ("--video", "--camera", "--background"):
        parser.add_argument(flag, type=lambda path: str(Path(path).resolve()), action="append", default=[])
    for flag in ("--suit", "--out"):
        parser.add_argument(flag, type=Path, action="append", required=True)
    parser.add_argument("--key-color")
    parser.add_argument("--time-offset", type=float, required=True)
    parser.add_argument("--delay", type=float, default=0.06, help="seconds by which the camera is behind the suit")
    parser.add_argument("--known-delay", action="store_true", help="give the server that delay to start from")
    parser.add_argument("--look-ahead", type=float, default=0)
    parser.add_argument("--smooth", type=float)
    parser.add_argument("--reprocess", action="store_true", help="record a take, and give what `process` makes of it")
    parser.add_argument("--browser", metavar="WIDTHxHEIGHTxRATE", help="Chromium films the first video, in this mode")
    parser.add_argument("--as", dest="protocol", default="driftless", help="the suit to imitate, of those with TCP")
    return parser.parse_args()


def free_port(kind):
    with socket.socket(type=kind) as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def table(header, **keys):
    return header + "\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in keys.items() if value is not None)


def wait_for(program, text):
    for line in program.stderr:
        sys.stderr.write(line)
        if text in line:
            return line
    sys.exit(f"{program.args[1]} ended before it said '{text}'")


def convert_for_browser(video, mode, folder):
    """Chromium plays only raw video. Its first frame stays while the browser starts, and its last one for a second."""
    width, height, rate = mode.split("x")
    filters = f"fps={rate},scale={width}:{height},tpad=start_duration={LEAD_IN_S}:start_mode=clone"
    clip = folder / "video.y4m"
    subprocess.run(["ffmpeg", "-v", "error", "-i", video, "-vf", filters + ":stop_duration=1:stop_mode=clone",
                    "-pix_fmt", "yuv420p", clip], check=True)
    return clip


def film_in_browser(stack, server, clip, mode):
    """Returns as the video proper begins."""
    console = wait_for(server, "Open http").split()[-1]
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(console + "api/pairing", b"") as answer:
        link = f"{console}?camera#{json.load(answer)['code']}"
    browser = subprocess.Popen(["node", FILM_SCRIPT, link, clip, mode, str(LEAD_IN_S)], stdin=subprocess.PIPE,
                               stdout=subprocess.PIPE)
    if not stack.enter_context(browser).stdout.readline():
        sys.exit("the browser ended before the video began")


def relay(from_port, to_port):
    with socket.create_connection(("127.0.0.1", to_port)) as sink:
        sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        with socket.create_connection(("127.0.0.1", from_port)) as source:
            while chunk := source.recv(1 << 16):
                sink.sendall(chunk)


def match_frames(out, suit):
    """Gives the result the suit's frame time, and a frame in the place of a leading rest pose."""
    facts = json.loads(subprocess.run([PROGRAM, "info", suit, "--json"], check=True, capture_output=True).stdout)
    head, motion = re.split(r"Frames:.*\nFrame Time:.*\n", out.read_text())
    rows = motion.splitlines(keepends=True)
    if facts["rest_frame"]:
        rows.insert(0, rows[0])
    if len(rows) != facts["frames"]:
        sys.exit(f"{len(rows)} poses came out for the {facts['frames']} of {suit}")
    out.write_text(f"{head}Frames: {len(rows)}\nFrame Time: {1 / facts['frame_rate']}\n{''.join(rows)}")


def main():
    flags = parse_flags()
    with contextlib.ExitStack() as stack:
        def start(*arguments):
            program = subprocess.Popen([PROGRAM, *map(str, arguments)], stdout=subprocess.DEVNULL,
                                       stderr=subprocess.PIPE, text=True)
            stack.enter_context(program)
            stack.callback(program.kill)
            return program

        suit_port = free_port(socket.SOCK_STREAM)
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        clip = convert_for_browser(flags.video[0], flags.browser, scratch) if flags.browser else None
        if clip:
            flags.video[0] = "browser"
        config = "".join(table("[[camera]]", source=video, calibration=camera, background=background,
                               delay=flags.delay if flags.known_delay else None)
                         for video, camera, background in zip_longest(flags.video, flags.camera, flags.background))
        config += table("[tracking]", look_ahead=flags.look_ahead, smooth=flags.smooth)
        config += table("[[suit]]", protocol=flags.protocol, listen=suit_port, transport="tcp",
                        key_color=flags.key_color)
        watchers = []
        for suit, out in zip(flags.suit, flags.out):
            address = f"127.0.0.1:{free_port(socket.SOCK_DGRAM)}"
            config += table("[[output]]", protocol="driftless", send_to=address,
                            actor=suit.stem if len(flags.suit) > 1 else None)
            watchers.append(start("watch", "--listen", address, "--out", out))
            wait_for(watchers[-1], address)
        config_file, take = scratch / "live.toml", scratch / "take.mcap"
        config_file.write_text(config)

        # A replay that listens begins when someone connects, which can be timed as the start of a program cannot.
        replay_port = free_port(socket.SOCK_STREAM)
        wait_for(start("replay", *flags.suit, "--as", flags.protocol, "--listen", replay_port), str(replay_port))
        server = start("serve", "--config", config_file, *(["--record", take] if flags.reprocess else []))
        if clip:
            film_in_browser(stack, server, clip, flags.browser)
        else:
            wait_for(server, "has opened")
        time.sleep(max(flags.time_offset - flags.delay, 0))
        relay(replay_port, suit_port)
        time.sleep(0.5)
        for program in [server, *watchers]:
            program.terminate()
            sys.stderr.write(program.stderr.read())
            if program.wait() != 0:
                sys.exit(f"{program.args[1]} failed")
        if flags.reprocess:
            outs = [word for out in flags.out for word in ("--out", out)]
            subprocess.run([PROGRAM, "process", take, *outs], check=True, stdout=sys.stderr)
    for suit, out in zip(flags.suit, flags.out):
        match_frames(out, suit)


if __name__ == "__main__":
    main()
