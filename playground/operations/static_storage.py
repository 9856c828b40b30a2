import hashlib
from pathlib import Path
from typing import Any

from servestatic.storage import CompressedManifestStaticFilesStorage

from playground.operations.static_joins import joined_scripts, joined_stylesheet


class HashedStorage(CompressedManifestStaticFilesStorage):
    """Also joins files, and rewrites the imports of ES modules, so that each module can be cached for good."""

    support_js_module_import_aggregation = True
    _scripts_hash = ""

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self._urls: dict[str | None, str] = {}

    def url(self, name: str | None, force: bool = False) -> str:
        if name not in self._urls:
            self._urls[name] = super().url(name, force)
        return self._urls[name]

    def post_process(self, paths: dict[str, Any], *args: Any, **options: Any) -> Any:
        self._urls.clear()

        def read(name: str) -> str:
            storage, path = paths[name]
            return Path(storage.path(path)).read_text(encoding="utf-8")

        joined = joined_scripts(read) | {name: joined_stylesheet(name, read) for name in paths if name.endswith(".css")}
        for name, text in joined.items():
            Path(self.path(name)).write_text(text, encoding="utf-8")
        paths = paths | {name: (self, name) for name in joined}
        scripts = "".join(name + read(name) for name in sorted(paths) if name.endswith(".js"))
        self._scripts_hash = hashlib.sha256(scripts.encode()).hexdigest()[:12]
        return super().post_process(paths, *args, **options)

    def file_hash(self, name: str | None, content: Any = None) -> str | None:
        # Scripts and the joined one name each other, so none can be named after its own final text.
        return self._scripts_hash if name and name.endswith(".js") else super().file_hash(name, content)
