"""The running Sourcebook as a wheel, so that a project installs it on any machine.

Sourcebook is on no package index, where its bare name could fetch a stranger's code. The URL that
it came from is no safer a guess: pip drops the credentials from it, so a private one looks public.
"""

import base64
import csv
import hashlib
import io
import re
import zipfile
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

from sourcebook.base.diagnostics import Problem

REQUIREMENTS = "requirements-sourcebook.txt"
_PACKAGE = Path(__file__).parent.parent
_EXTRAS = {"charts": "vl_convert", "pdf": "typst"}
_WHEEL = "Wheel-Version: 1.0\nGenerator: sourcebook\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
_REQUIREMENTS_TEXT = """\
# What builds this site. Sourcebook is not on PyPI, so a copy is kept in vendor/.
# For charts and PDF, end its line with .whl[charts,pdf], or with just one of the two.
# To update it, delete this file and the wheel, and run the newer `sourcebook init .` here.
./{wheel}{extras}
"""


def installation_files() -> dict[str, bytes]:
    """The wheel, and the requirements file that names it with the extras that are in use here."""
    name, content = _wheel()
    extras = ",".join(extra for extra, module in _EXTRAS.items() if find_spec(module))
    text = _REQUIREMENTS_TEXT.format(wheel=f"vendor/{name}", extras=extras and f"[{extras}]")
    return {f"vendor/{name}": content, REQUIREMENTS: text.encode()}


def files_under(folder: Path) -> dict[str, bytes]:
    found = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".pyc")
    return dict(sorted((path.relative_to(folder).as_posix(), path.read_bytes()) for path in found))


def _wheel() -> tuple[str, bytes]:
    try:
        installed = metadata.distribution("sourcebook")
    except metadata.PackageNotFoundError:
        message = "Sourcebook is not installed, so it cannot copy itself into the project"
        raise Problem("unreadable-file", message, "install it with pip first") from None
    files = {f"sourcebook/{path}": content for path, content in files_under(_PACKAGE).items()}
    # pip takes two wheels of one version for the same, and would keep the older.
    label = hashlib.sha256(_record(files).encode()).hexdigest()[:8]
    version = f"{installed.version.partition('+')[0]}+sha{label}"
    about = installed.read_text("METADATA") or ""
    info = f"sourcebook-{version}.dist-info"
    texts = {
        "METADATA": re.sub(r"(?m)^Version: .*", f"Version: {version}", about, count=1),
        "WHEEL": _WHEEL,
        "entry_points.txt": installed.read_text("entry_points.txt"),
        "licenses/LICENSE": installed.read_text("licenses/LICENSE"),
    }
    files |= {f"{info}/{name}": text.encode() for name, text in texts.items() if text}
    files[f"{info}/RECORD"] = f"{_record(files)}{info}/RECORD,,\n".encode()
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for path, content in files.items():
            entry = zipfile.ZipInfo(path)  # Dated 1980, so that the bytes never differ.
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return f"sourcebook-{version}-py3-none-any.whl", stream.getvalue()


def _record(files: dict[str, bytes]) -> str:
    stream = io.StringIO()
    writer = csv.writer(stream, lineterminator="\n")
    for path, content in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=")
        writer.writerow((path, f"sha256={digest.decode()}", len(content)))
    return stream.getvalue()
