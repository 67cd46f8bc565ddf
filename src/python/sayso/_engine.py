"""One pipeline of the library's, as both Pipeline and the module's functions run it."""
from __future__ import annotations

from collections.abc import Iterable

from . import _files, _native, _options, _spans, _texts

# These take well under a microsecond a word, so they keep the GIL for a short text.
_QUICK_STEPS = {"speak", "write", "number", "clean", "fold", "graphemes", "scrub", "transliterate"}


class Engine:
    __slots__ = ("handle", "replaces", "reads_later", "_copies")

    def __init__(self, steps: tuple[str, ...], settings: _options.Settings, spans: bool,
                 contents: _files.Contents | None = None) -> None:
        """With `contents`, those are read in place of the files that the settings name."""
        copies = _files.Copies(settings, contents or {})
        options = _options.to_native({**copies.settings, "spans": "true" if spans else "false"})
        is_quick = _QUICK_STEPS >= set(steps)
        keeps_lines = (is_quick and settings.get("markup", "none") == "none"
                       and settings.get("sentences") != "true")
        self.handle = _native.new_pipeline(",".join(steps), options, is_quick, keeps_lines)
        self.replaces = settings.get("invalid") == "replace"
        # SSML opens a language, and the lexicon for it, when a document first asks for it.
        self.reads_later = settings.get("markup") == "ssml"
        self._copies = copies if self.reads_later else None

    def run(self, text: str | Iterable[str]) -> str | list[str]:
        if isinstance(text, str):
            try:
                return _native.run(self.handle, text)
            except UnicodeEncodeError:
                return _native.run(self.handle, _texts.mend(text, self.replaces))
        texts = _texts.as_tuple(text)
        try:
            return _native.run_many(self.handle, texts)
        except UnicodeEncodeError:
            return _native.run_many(self.handle, tuple(
                _texts.mend(item, self.replaces, i) for i, item in enumerate(texts)))

    def annotate(self, text: str) -> _spans.Result:
        text = _texts.mend(_texts.one(text), self.replaces)
        output, spans = _native.annotate(self.handle, text)
        return _spans.Result(text, output,
                             _spans.convert(spans, _spans.Ruler(text), _spans.Ruler(output)))
