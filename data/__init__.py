"""The bundled, read-only files: tables, ships, scenarios, help pages and the font."""

from pathlib import Path

FOLDER = Path(__file__).parent


def read(name: str) -> bytes:
    return (FOLDER / name).read_bytes()


def names(folder: str) -> list[str]:
    """The files in a folder, without their endings."""
    return sorted(path.stem for path in (FOLDER / folder).iterdir())
