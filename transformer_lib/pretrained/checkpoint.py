"""The three files of a published model, from a folder or from the Hugging Face hub."""

from importlib import import_module
from pathlib import Path
from types import ModuleType

FILES = CONFIG, TOKENIZER, WEIGHTS = "config.json", "tokenizer.json", "model.safetensors"


def find(source: str | Path, file: str) -> Path:
    """Where `file` is on disk. A `source` that is not a folder is a name on the hub."""
    folder = Path(source).expanduser()
    if folder.is_dir():
        if not (folder / file).is_file():
            raise FileNotFoundError(f"{folder} has no {file}. It needs {', '.join(FILES)}.")
        return folder / file
    not_a_folder = f"There is no model folder at {folder}"
    if isinstance(source, Path):
        raise FileNotFoundError(f"{not_a_folder}.")
    hub, errors = extra("huggingface_hub"), extra("huggingface_hub.errors")
    try:
        return Path(hub.hf_hub_download(source, file))
    except errors.HFValidationError:
        raise FileNotFoundError(f"{not_a_folder}.") from None
    except errors.LocalEntryNotFoundError as error:
        raise ConnectionError(
            f"{source} is not a folder, and could not be fetched from the Hugging Face hub. "
            f"Check the connection. Or, on another machine, download {', '.join(FILES)} from "
            f"https://huggingface.co/{source} into a folder, and pass that folder to load()."
        ) from error
    except errors.EntryNotFoundError as error:  # the model exists: it may be sharded or pickled
        raise FileNotFoundError(
            f"{source} on the Hugging Face hub has no {file}. It needs {', '.join(FILES)}."
        ) from error
    except errors.HfHubHTTPError as error:
        raise FileNotFoundError(
            f"{not_a_folder}, and the Hugging Face hub gave no {file} under that name "
            f"(HTTP {error.response.status_code}). Check the spelling, and that it is public."
        ) from error


def extra(name: str) -> ModuleType:
    """Import a package that the rest of the library does without."""
    try:
        return import_module(name)
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            f"Published models need the `pretrained` extra, and {error.name} is missing. "
            'Run: pip install huggingface_hub "tokenizers<1"'
        ) from error
