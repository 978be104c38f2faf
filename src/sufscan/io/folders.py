"""A folder of results that appear together, and that never replace someone else's files."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from sufscan.io.output import temporary_name
from sufscan.io.streams import PathLike
from sufscan.runtime.errors import SufscanError, file_errors

SUMMARY = "summary.json"
_PROGRAM = "sufscan"


class ResultFolder:
    """Files written so far. The summary lists them, so a later run knows which it may replace."""

    def __init__(self, folder: Path, staging: Path) -> None:
        self.files: list[str] = []
        self._folder, self._staging = folder, staging
        self._earlier = _files_of_earlier_run(folder)
        self.path(SUMMARY)

    def path(self, name: str) -> Path:
        """Where to write the file `name`."""
        target = self._folder / name
        if target.is_dir() or (target.exists() and name not in self._earlier):
            raise SufscanError(
                f"{target} exists and is not from an earlier scan; move it or use another folder"
            )
        self.files.append(name)
        return self._staging / name

    def publish(self, summary: dict[str, Any]) -> dict[str, Any]:
        """Move the files into the folder, and return the summary as it was written."""
        lax = json.dumps({"program": _PROGRAM, **summary, "files": self.files})
        text = json.dumps(
            json.loads(lax, parse_constant=lambda _: None), indent=2
        )  # JSON has no NaN
        (self._staging / SUMMARY).write_text(text + "\n")
        for name in self._earlier.difference(self.files):
            (self._folder / name).unlink()
        for name in self.files:
            (self._staging / name).replace(self._folder / name)
        written: dict[str, Any] = json.loads(text)
        return written


@contextmanager
def result_folder(path: PathLike) -> Iterator[ResultFolder]:
    """Gather results out of sight. Unless they are published, `path` stays as it was."""
    folder = Path(path).expanduser()
    with file_errors("write to", path):
        if folder.exists() and not folder.is_dir():
            raise SufscanError(f"cannot write to {path}: it is a file; give a folder")
        created = [parent for parent in (folder, *folder.parents) if not parent.exists()]
        staging = folder / temporary_name()
        staging.mkdir(parents=True)
        try:
            yield ResultFolder(folder, staging)
        finally:
            shutil.rmtree(staging, ignore_errors=True)
            with suppress(OSError):  # not empty, so the results are in it
                for parent in created:
                    parent.rmdir()


def _files_of_earlier_run(folder: Path) -> set[str]:
    with suppress(OSError, ValueError, KeyError, TypeError):
        summary = json.loads((folder / SUMMARY).read_bytes())
        if summary["program"] == _PROGRAM:
            return {file.name for file in folder.iterdir() if file.is_file()} & {*summary["files"]}
    return set()
