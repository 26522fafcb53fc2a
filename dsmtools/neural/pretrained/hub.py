"""Find a model's folder, and fetch it from the Hugging Face Hub if it is not on this machine."""

import re
from pathlib import Path
from textwrap import shorten

from tqdm import tqdm

from dsmtools._utils import FileName
from dsmtools.neural.pretrained import checkpoint
from dsmtools.neural.pretrained.checkpoint import CONFIG, DESCRIPTIONS, NO_PICKLES, TOKENIZER

#: The book's models, and the commits behind its stored results.
BOOK_MODELS = {
    "distilbert/distilgpt2": "2290a62682d06624634c1f46a6ad5be0f47f38aa",
    "HuggingFaceTB/SmolLM2-135M": "93efa2f097d58c2a74874c7e644dbc9b0cee75a2",
    "HuggingFaceTB/SmolLM2-135M-Instruct": "12fd25f77366fa6b3b4b768ec3050bf629380bac",
}


def locate(name: FileName, revision: str | None = None, download: bool = True) -> Path:
    """Return the folder of a model. One that is already here costs no request."""
    path = Path(name).expanduser()
    if name and path.is_dir():
        if revision is not None:
            raise ValueError(f"revision is for models on the hub, and {path} is a folder")
        return path
    if path.is_file():
        raise ValueError(f"{path} is a file: give the folder that holds the model; {NO_PICKLES}")
    if not isinstance(name, str) or not re.fullmatch(r"\w[\w.-]*(/[\w.-]+)?", name):
        raise FileNotFoundError(f"there is no folder {str(name)!r}")
    name = next((full for full in BOOK_MODELS if full.endswith(f"/{name}")), name)
    command = f"dsmtools fetch {name}" + (f" --revision {revision}" if revision else "")
    revision = revision or BOOK_MODELS.get(name)
    if folder := cached(name, revision):
        return folder
    if not download:
        raise checkpoint.NotHereError(f"{name} is not on this machine; `{command}` downloads it")
    hub = checkpoint.library("huggingface_hub")
    try:
        with hub.utils.disable_progress_bars():
            folder = Path(
                hub.snapshot_download(name, revision=revision, allow_patterns=DESCRIPTIONS)
            )
        checkpoint.read_config(folder)  # The large files follow only if the model can be used.
        for file in checkpoint.weight_files(folder):
            hub.hf_hub_download(name, file, revision=folder.name, tqdm_class=tqdm)
    except hub.errors.RepositoryNotFoundError:
        raise FileNotFoundError(f"{name} is neither a folder nor an open model") from None
    except hub.errors.RemoteEntryNotFoundError:
        raise ValueError(f"{name} has no {checkpoint.WEIGHTS}; {NO_PICKLES}") from None
    except (OSError, RuntimeError, checkpoint.library("httpx2").HTTPError) as error:
        raise checkpoint.NotHereError(
            f"{name} is not on this machine, and could not be downloaded. Run `{command}` when "
            "you are online (behind a firewall, set HF_HUB_DISABLE_XET=1 first), or give the path "
            f"of a folder that holds it. The cause: {shorten(str(error), 200)}"
        ) from None
    return folder


def cached(name: str, revision: str | None) -> Path | None:
    """Return the folder of a model from the hub, if all that it needs is on this machine."""
    hub = checkpoint.library("huggingface_hub")
    config = hub.try_to_load_from_cache(name, CONFIG, revision=revision)
    if not isinstance(config, str):
        return None
    folder = Path(config).parent
    needed = [TOKENIZER, *checkpoint.weight_files(folder)]
    return folder if all((folder / file).is_file() for file in needed) else None
