"""Text normalization for speech and NLP.

    >>> sayso.speak("It costs $5.", lang="en")
    'It costs five dollars.'

Keywords are the command's flags, with underscores for hyphens. `sayso.compat` has stand-ins for
jiwer, Whisper's normalizers and NeMo's, and `sayso.spark` runs on a cluster.
"""
from . import _native
from ._answers import (Check, Command, Fault, Match, Parse, Readings, check, graphemes, match,
                       parse, readings)
from ._audit import Audit, Loss, audit
from ._errors import (EncodingError, Error, FileError, FormatError, LanguageError, LimitError,
                      OptionError, UsageError)
from ._jobs import corpus, run_files
from ._languages import Language, languages, number_forms
from ._pipeline import Pipeline, Stream
from ._progress import Progress
from ._report import ClassErrors, Figures, Interval, Report, System, evaluate
from ._score import Alignment, Edit, Score, score
from ._spans import Result, Span
from ._steps import (clean, explain, fold, misspell, number, respell, scrub, speak, transliterate,
                     write)
from ._train import Recall, evaluate_match, train_match, train_respell

__version__ = _native.VERSION

__all__ = [
    "speak", "write", "explain", "clean", "fold", "scrub", "respell", "misspell", "number",
    "readings", "Readings", "check", "Check", "Fault", "graphemes", "match", "Match", "parse",
    "Parse", "Command", "transliterate",
    "Pipeline", "Stream", "Result", "Span",
    "score", "Score", "Alignment", "Edit",
    "evaluate", "Report", "System", "Figures", "Interval", "ClassErrors", "audit", "Audit", "Loss",
    "train_respell", "train_match", "evaluate_match", "Recall",
    "run_files", "corpus", "Progress", "languages", "Language", "number_forms",
    "Error", "UsageError", "OptionError", "LanguageError", "EncodingError", "FileError",
    "FormatError", "LimitError"]

# Tracebacks and pickles name the public place of each, so the private modules are free to move.
for _name in __all__:
    globals()[_name].__module__ = __name__
