"""Reads a .c3d with ezc3d, or a .trc as strictly as OpenSim does.

Usage: read_markers.py FILE EZC3D_FOLDER
Prints the rate, the frames, the unit and the upward axis. Then a line for each point: its label, its position in the
first frame and in the last, and its description.
"""
import csv
import sys

import numpy

TRC_KEYS = ["DataRate", "CameraRate", "NumFrames", "NumMarkers", "Units", "OrigDataRate", "OrigDataStartFrame",
            "OrigNumFrames"]


def read_c3d(path):
    sys.path.insert(0, sys.argv[2])
    import ezc3d
    file = ezc3d.c3d(path)
    point, trial = file["parameters"]["POINT"], file["parameters"]["TRIAL"]
    positions = file["data"]["points"][:3].T
    low, high = (int(word) % 65536 for word in trial["ACTUAL_END_FIELD"]["value"])
    assert low + 65536 * high == len(positions), (low, high, len(positions))
    assert (file["data"]["meta_points"]["residuals"] == 0).all()
    assert file["header"]["points"]["frame_rate"] == point["RATE"]["value"][0]

    def listed(name):
        return [text for key in sorted(point) if key.startswith(name) for text in point[key]["value"]]
    return (point["RATE"]["value"][0], point["UNITS"]["value"][0], point["Y_SCREEN"]["value"][0], listed("LABELS"),
            listed("DESCRIPTIONS"), positions)


def read_trc(path):
    with open(path, newline="", encoding="ascii") as file:
        kind, keys, values, labels, axes, blank, *rows = csv.reader(file, delimiter="\t", strict=True)
    assert kind[:3] == ["PathFileType", "4", "(X/Y/Z)"] and keys == TRC_KEYS and not blank
    header = dict(zip(keys, values, strict=True))
    rate, frames, count = float(header["DataRate"]), int(header["NumFrames"]), int(header["NumMarkers"])
    assert labels == ["Frame#", "Time"] + [cell for label in labels[2::3] for cell in (label, "", "")]
    assert axes == ["", ""] + [f"{axis}{number + 1}" for number in range(count) for axis in "XYZ"]
    table = numpy.array(rows, dtype=float)
    assert (table[:, 0] == numpy.arange(frames) + 1).all()
    assert numpy.allclose(table[:, 1], numpy.arange(frames) / rate, rtol=0, atol=1e-7)
    return rate, header["Units"], "+Y", labels[2::3], [], table[:, 2:].reshape(frames, count, 3)


def main():
    path = sys.argv[1]
    rate, unit, up, labels, descriptions, positions = (read_c3d if path.endswith(".c3d") else read_trc)(path)
    print(rate, len(positions), unit, up)
    descriptions += [""] * (len(labels) - len(descriptions))
    for label, first, last, description in zip(labels, positions[0], positions[-1], descriptions, strict=True):
        print(label, *first, *last, description)


main()
