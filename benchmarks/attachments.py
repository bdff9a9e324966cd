"""Time and peak memory of reading a PDF and a screenshot: python -m benchmarks.attachments

Each file gets a new reading process. The first read includes its start, and the memory is that
process's alone. Detection is not measured. It needs Linux, and the extras `benchmark` and `ocr`.
"""

import re
import time
from io import BytesIO
from pathlib import Path

import matplotlib
import psutil
from faker import Faker
from PIL import Image, ImageDraw, ImageFont
from reportlab.platypus import PageBreak, Paragraph, SimpleDocTemplate, Table

from analyzer_service.documents.isolated import Reader

FONT = Path(matplotlib.get_data_path(), "fonts/ttf/DejaVuSans.ttf")


def staff(fake: Faker, count: int) -> list[list[str]]:
    rows = [[fake.name(), fake.email(), fake.iban(), fake.numerify("%#.#00")] for _ in range(count)]
    return [["Name", "E-Mail", "IBAN", "Gehalt"], *rows]


def pdf(fake: Faker, pages: int) -> bytes:
    """Each page has 1,500 characters of prose and a table of 15 rows."""
    parts = []
    for _ in range(pages):
        parts += [Paragraph(fake.text(1500)), Table(staff(fake, 15)), PageBreak()]
    SimpleDocTemplate(file := BytesIO()).build(parts)
    return file.getvalue()


def screenshot(rows: list[list[str]], size: tuple[int, int]) -> bytes:
    picture = Image.new("RGB", size, "white")
    draw, font = ImageDraw.Draw(picture), ImageFont.truetype(FONT, 14)
    for number, row in enumerate(rows):
        for left, cell in zip((30, 380, 720, 1020), row, strict=True):
            draw.text((left, 30 + 32 * number), cell, "black", font)
    picture.save(file := BytesIO(), "PNG")
    return file.getvalue()


def measure(label: str, data: bytes, values: list[str]) -> None:
    reader, seconds = Reader(), []
    for _ in range(2):
        start = time.perf_counter()
        reading = reader.read("", "", data, 600)
        seconds.append(time.perf_counter() - start)
    [process] = psutil.Process().children()
    [peak] = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())
    reader.close()
    exact = f"{sum(value in reading.text for value in values)} of {len(values)}" if values else ""
    print(
        f"| {label} | {seconds[0]:.2f} s | {seconds[1]:.2f} s | {int(peak) // 1024} MB | {exact} |"
    )


def main() -> None:
    fake = Faker("de_DE")
    fake.seed_instance(0)
    print("| File | First read | Next read | Peak memory | Cells read exactly |")
    print("| --- | --- | --- | --- | --- |")
    for pages in (20, 200):
        measure(f"PDF, {pages} pages", pdf(fake, pages), [])
    for count, size in ((5, (1280, 720)), (25, (1920, 1080))):
        rows = staff(fake, count)
        label = f"Screenshot, {size[0]} × {size[1]}, {count} rows"
        measure(label, screenshot(rows, size), [cell for row in rows for cell in row])


if __name__ == "__main__":
    main()
