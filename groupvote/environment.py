"""What the operator set, and the data folder. Read before Django starts."""

import secrets
from pathlib import Path

import environ
import platformdirs
from filelock import FileLock

environ.Env.read_env(Path(".env"))
env = environ.Env()


def setting(name: str, default: str = "") -> str:
    """An empty value counts as unset, as it does in most `.env` files."""
    value: str = env.str(name, "").strip()
    return value or default


def data_dir() -> Path:
    folder = Path(setting("GROUPVOTE_DATA_DIR", platformdirs.user_data_dir("groupvote")))
    folder = folder.expanduser().resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def secret_key() -> str:
    if key := setting("SECRET_KEY"):
        return key
    path = data_dir() / "secret_key"
    with FileLock(path.with_suffix(".lock")):
        if not path.exists():
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text().strip()


def public_url() -> str:
    """The operator's address, else the one last served on, so that commands print working links."""
    path = data_dir() / "address"
    last_served = path.read_text() if path.exists() else "http://127.0.0.1:8000"
    return setting("GROUPVOTE_URL", last_served).rstrip("/") + "/"


def remember_address(url: str) -> None:
    (data_dir() / "address").write_text(url)
