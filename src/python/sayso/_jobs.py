"""Steps over files, on every core."""
import os
from collections.abc import Callable, Iterable

from . import _native, _options, _parquet_job, _texts
from ._errors import UsageError
from ._options import FileName, OptionValue
from ._progress import Progress
from ._worker import wait_for


def _run_native(steps: str, paths: list[str], is_corpus: bool, settings: _options.Settings,
                progress: Callable[[Progress], object] | None) -> Progress:
    job = _native.new_job(steps, _options.to_native(settings), is_corpus)
    for path in paths:
        _native.job_add_file(job, os.fsencode(path))
    summary = wait_for(lambda: _native.job_run(job),
                       lambda: progress and progress(Progress(*_native.job_progress(job))),
                       lambda: _native.job_cancel(job))
    return Progress(*_native.job_progress(job), summary)


def _run(steps: str | Iterable[str], inputs: FileName | Iterable[FileName], is_corpus: bool,
         progress: Callable[[Progress], object] | None,
         options: dict[str, OptionValue]) -> Progress:
    user = "corpus" if is_corpus else "run_files"
    names = _options.split_steps(steps)
    settings = _options.settle(user, _options.used_by("*", user, *names), options)
    if "output" not in settings and settings.get("dry-run") != "true":
        raise UsageError(f"{user} needs an output: a file, a folder, or '-' for standard output")
    paths = (inputs,) if isinstance(inputs, (str, os.PathLike)) else (
        _texts.as_tuple(inputs, "the inputs", "a path"))
    if not paths:
        raise UsageError(f"{user} needs an input")
    files = [os.fsdecode(path) for path in paths]
    if is_corpus and _parquet_job.is_wanted(files, settings):
        totals = _parquet_job.run(",".join(names), files, settings, progress)
    else:
        totals = _run_native(",".join(names), files, is_corpus, settings, progress)
    if progress:
        progress(totals)
    return totals


@_options.documented(_options.used_by("*") - {"output"})
def run_files(steps: str | Iterable[str], inputs: FileName | Iterable[FileName], output: FileName,
              *, progress: Callable[[Progress], object] | None = None,
              **options: OptionValue) -> Progress:
    """Runs steps over files or folders, as `sayso run` does. The first bad row is an error.

    It takes its steps' options too. `progress` is called ten times a second, and at the end.
    After an error or Ctrl-C, an unfinished output is as it was.
    """
    return _run(steps, inputs, False, progress, {**options, "output": output})


@_options.documented(_options.used_by("*", "corpus") - {"output"})
def corpus(steps: str | Iterable[str], inputs: FileName | Iterable[FileName],
           output: FileName | None = None, *, progress: Callable[[Progress], object] | None = None,
           **options: OptionValue) -> Progress:
    """Cleans and filters a corpus, as `sayso corpus` does. Bad rows go to a file of rejects.

    Otherwise it is like `run_files`. `steps` may be empty, and a dry run needs no output.
    With pyarrow installed, the inputs may be Parquet.
    """
    return _run(steps, inputs, True, progress, {**options, "output": output})
