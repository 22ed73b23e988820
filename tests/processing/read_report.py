"""Reads a report or a status file with Python's own parsers, and prints what they found as JSON."""
import base64
import csv
import json
import sys
from pathlib import Path
from xml.etree import ElementTree


def read_page(path: Path) -> dict:
    page = ElementTree.parse(path).getroot()
    stills = []
    for image in page.iter("img"):
        still = path.with_name(f"still{len(stills)}.jpg")
        still.write_bytes(base64.b64decode(image.get("src").removeprefix("data:image/jpeg;base64,"), validate=True))
        stills.append(str(still))
    tags = ("h1", "h2", "dd", "figcaption")
    texts = {tag: ["".join(element.itertext()) for element in page.iter(tag)] for tag in tags}
    return texts | {
        "stills": stills,
        "tags": sorted({element.tag for element in page.iter()}),
        "attributes": sorted({name for element in page.iter() for name in element.attrib}),
        "rows": [[cell.text for cell in row] for row in page.iter("tr") if row[0].tag == "td"],
        "paths": [element.get("d") for element in page.iter("path")],
    }


def read_status(path: Path) -> list:
    with path.open(newline="") as file:
        header, *rows = csv.reader(file, strict=True)
    assert all(len(row) == len(header) for row in rows)
    return [dict(zip(header, row)) for row in rows]


if __name__ == "__main__":
    given = Path(sys.argv[1])
    print(json.dumps(read_status(given) if given.suffix == ".csv" else read_page(given)))
