"""Makes the files in this folder with LibreOffice: python -m tests.files.make"""

import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.office_files import letter, slides, workbook

CONVERSIONS = {
    "letter.docx": (letter, ["docx:MS Word 2007 XML", "odt", "pdf", "rtf"]),
    "salaries.xlsx": (workbook, ["xlsx:Calc MS Excel 2007 XML", "ods"]),
    "slides.pptx": (slides, ["pptx:Impress MS PowerPoint 2007 XML", "odp"]),
}

if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        for name, (make, targets) in CONVERSIONS.items():
            source = Path(folder, name)
            source.write_bytes(make())
            for target in targets:
                options = ["--headless", "--convert-to", target, "--outdir", Path(__file__).parent]
                subprocess.run(["soffice", *options, source], check=True)
