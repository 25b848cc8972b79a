"""Finding a corpus's files: in the user's own folder, in the cache, or by checksummed download."""

import os
from pathlib import Path


def find_local(name: str) -> Path | None:
    """The file at the relative path `name`, if it is already on this machine."""
    own = os.environ.get("TRANSFORMER_LIB_DATA")
    folders = [Path(own), _cache()] if own else [_cache()]
    return next((folder / name for folder in folders if (folder / name).is_file()), None)


def fetch(name: str, url: str, digest: str, algorithm: str = "sha256") -> Path:
    """A local file with that checksum, downloaded into the cache if there is none."""
    import pooch

    if (path := find_local(name)) and pooch.file_hash(str(path), algorithm) == digest:
        return path
    cached = _cache() / name
    downloader = pooch.HTTPDownloader(progressbar=True, timeout=30)  # pooch 1.8.0 waits for ever
    try:
        pooch.retrieve(
            url, f"{algorithm}:{digest}", cached.name, cached.parent, downloader=downloader
        )
    except (OSError, ValueError) as error:
        # Faults of the network and the disk are OSErrors. A wrong checksum is a plain ValueError.
        cause = type(error).__name__ if isinstance(error, OSError) else "its checksum is wrong"
        raise OSError(
            (f"{path} has the wrong checksum. " if path else "")
            + f"Could not download {url} ({cause}). Get it another way and put it at {cached}, "
            f"or at {name} inside the folder that TRANSFORMER_LIB_DATA names."
        ) from error
    return cached


def _cache() -> Path:
    import pooch  # slow to import, and only corpora need it

    return Path(pooch.os_cache("transformer_lib"))
