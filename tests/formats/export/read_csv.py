"""Prints each column of a CSV file as a line: its name, a tab and its cells, with "none" for an empty one."""
import csv
import sys

with open(sys.argv[1], newline="", encoding="utf-8") as file:
    rows = list(csv.reader(file, strict=True))
for name, *cells in zip(*rows, strict=True):
    sys.stdout.buffer.write(f"{name}\t{' '.join(cell or 'none' for cell in cells)}\n".encode())
