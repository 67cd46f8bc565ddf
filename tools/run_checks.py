#!/usr/bin/env python3
"""Run the tests of some build folders, and the linters, on every core.

`make test`, `make test-all` and `make lint` call this from the project's root, after building.
Each line gives the outcome, the number of tests passed, the CPU time, and the name.
"""
from __future__ import annotations

import argparse
import os
import re
import shlex
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from fuzz_seeds import TARGETS

TIMEOUT_SECONDS = 1200  # only for ending a hang
# A sanitizer's usual exit status is 1, which a test of a failing command would accept.
SANITIZERS = {"ASAN_OPTIONS": "exitcode=99", "UBSAN_OPTIONS": "exitcode=99:print_stacktrace=1",
              "TSAN_OPTIONS": "exitcode=99:halt_on_error=1"}
# The steps for one function. At the default, three times this, clang-tidy is a third of all tests.
ANALYZER_BUDGET = ["-Xclang", "-analyzer-config", "-Xclang", "max-nodes=75000"]
THREAD_TESTS = ("/test_corpus.py", "/test_files.py")
Counts = tuple[int, int]  # passed, failed


def count_tap(output: str) -> Counts:
    results = re.findall(r"^(not )?ok \d+(?!.*# SKIP)(?!\d)", output, re.M)
    return results.count(""), results.count("not ")


def count_examples(output: str) -> Counts:
    found = re.search(r"^(\d+) passed, (\d+) failed$", output, re.M)
    return (int(found[1]), int(found[2])) if found else (0, 0)


def count_unittest(output: str) -> Counts:
    found = re.search(r"^Ran (\d+) tests? in .*\n\n(.*)", output, re.M)
    if not found:
        return 0, 0
    others = {name: int(n) for name, n in re.findall(r"(\w+)=(\d+)", found[2])}
    failed = others.get("failures", 0) + others.get("errors", 0)
    return max(0, int(found[1]) - sum(others.values())), failed


@dataclass
class Outcome:
    passed: int
    failed: int
    cpu_seconds: float
    output: str


@dataclass
class Check:
    name: str
    command: list[str]
    count: Callable[[str], Counts] | None = None  # None for one check, judged by its exit status
    env: dict[str, str] = field(default_factory=dict)

    def run(self) -> Outcome:
        """A crash, or having no test at all, is a failure whatever was printed."""
        with tempfile.TemporaryFile() as log:
            try:
                process = subprocess.Popen(
                    self.command, stdin=subprocess.DEVNULL, stdout=log, stderr=log,
                    env={**os.environ, **SANITIZERS, **self.env})
            except OSError as error:
                return Outcome(0, 1, 0, f"{error}\n")
            timer = threading.Timer(TIMEOUT_SECONDS, os.kill, [process.pid, signal.SIGKILL])
            timer.start()
            _, status, usage = os.wait4(process.pid, 0)
            timer.cancel()
            process.returncode = os.waitstatus_to_exitcode(status)
            log.seek(0)
            output = log.read().decode(errors="replace")
        passed, failed = self.count(output) if self.count else (int(status == 0), 0)
        lacks_its_peer = re.search(r"^OK \(skipped=\d+\)$", output, re.M)
        if not failed and (status or not (passed or lacks_its_peer)):
            failed, output = 1, f"{output}exit status {process.returncode}\n"
        return Outcome(passed, failed, usage.ru_utime + usage.ru_stime, output)


def files(*patterns: str) -> list[str]:
    return sorted(str(path) for pattern in patterns for path in Path().glob(pattern))


def examples(build: Path) -> Iterator[Check]:
    for path in files("lang/*/examples.tsv", "lang/*/*.examples.tsv"):
        yield Check(f"{build}: {path}", [str(build / "sayso"), "test", path], count_examples)


def unittests(build: Path, folder: str) -> Iterator[Check]:
    for script in files(f"{folder}/test_*.py"):
        yield Check(f"{build}: {script}",
                    [sys.executable, "-B", "-m", "unittest", "discover", "-s", folder,
                     "-p", Path(script).name], count_unittest,
                    {"SAYSO_BUILD": str(build), "PYTHONPATH": "tests/cli"})


def tests(build: Path) -> Iterator[Check]:
    for source in files("tests/test_*.c"):
        program = str(build / Path(source).with_suffix(""))
        yield Check(program, [program], count_tap, {"CMOCKA_MESSAGE_OUTPUT": "TAP"})
    yield from examples(build)
    yield from unittests(build, "tests/cli")


def fuzzing(build: Path) -> Iterator[Check]:
    command = [sys.executable, "-B", "tools/fuzz.py", "--build", str(build)]
    yield Check("fuzz: the findings", [*command, "--replay", *files("tests/fuzz/findings/*")])
    yield Check("fuzz: the seeds", [*command, "--check-seeds"])
    for target in TARGETS:
        yield Check(f"fuzz: {target}", [*command, target])


def javascript(build: Path, node_modules: Path) -> Iterator[Check]:
    env = {"SAYSO_BUILD": str(build), "NODE_PATH": str(node_modules.resolve())}
    for script in files("tests/js/*.test.mjs"):
        yield Check(script, ["node", "--test-reporter=tap", script], count_tap, env)
    yield Check("eslint", [str(node_modules / ".bin/eslint"), "--max-warnings=0", "--config",
                           "tools/ports/eslint.config.cjs", "src", "tests", "tools"], env=env)


def linters(compiler_flags: list[str], only: list[str]) -> Iterator[Check]:
    def chosen(*patterns: str) -> list[str]:
        return [path for path in files(*patterns) if not only or path in only]

    c_files = chosen("src/**/*.c", "tests/**/*.c", "tools/*.c")
    for name, command, paths in [
            ("clang-format", ["clang-format", "--dry-run", "--Werror"],
             c_files + chosen("src/**/*.h", "src/**/*.cc", "tests/**/*.h")),
            ("shellcheck", ["shellcheck"], chosen(".ci/run", "tools/**/*.sh", "tests/**/*.sh")),
            ("flake8", ["flake8"], chosen("src/**/*.py", "tools/**/*.py", "tests/**/*.py",
                                          "examples/*.py")),
            ("mypy", ["mypy", "--strict"], chosen("tools/**/*.py")),
            ("mypy, the package", ["mypy", "--strict", "--cache-dir=/dev/null"],
             chosen("src/python/**/*.py*", "examples/*.py")
             and ["src/python/sayso", *files("src/python/*.py", "examples/*.py")])]:
        if paths:
            yield Check(name, command + paths)
    for source in c_files:
        if not source.startswith("src/systems/"):  # which need another system's headers
            yield Check(f"clang-tidy {source}",
                        ["clang-tidy", "--quiet", source, "--", *compiler_flags, *ANALYZER_BUDGET])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("builds", nargs="*", type=Path, metavar="BUILD")
    parser.add_argument("--lint", metavar="FLAGS", help="run the linters, with these C flags")
    parser.add_argument("--file", action="append", default=[], type=os.path.relpath,
                        help="lint only this file; may be repeated")
    parser.add_argument("--only", action="append", metavar="TEXT",
                        help="run only the checks with this in their names; may be repeated")
    parser.add_argument("--threads", type=Path, metavar="BUILD",
                        help="run only the tests of threads on this build")
    parser.add_argument("--examples", type=Path, metavar="BUILD",
                        help="run only the languages' examples on this build")
    parser.add_argument("--install", type=Path, metavar="BUILD",
                        help="install this build, and test what was installed")
    parser.add_argument("--python", type=Path, metavar="BUILD",
                        help="test the Python package of this build")
    parser.add_argument("--fuzz", type=Path, metavar="BUILD",
                        help="run the short pass of this build's fuzzer, and its kept findings")
    parser.add_argument("--js", type=Path, metavar="BUILD",
                        help="test and lint the JavaScript package of this build")
    parser.add_argument("--node-modules", type=Path, metavar="FOLDER", help="the tools for --js")
    parser.add_argument("--wheels", type=Path, metavar="BUILD",
                        help="test this build's wheels for other systems")
    parser.add_argument("--toolchains", type=Path, metavar="BUILD",
                        help="build with newer compilers and libraries, in this folder")
    args = parser.parse_args()
    checks = list(unittests(args.install, "tests/install")) if args.install else []
    for name in "python", "wheels", "toolchains":
        if getattr(args, name):
            checks += unittests(getattr(args, name), f"tests/{name}")
    checks += [check for build in args.builds for check in tests(build)]
    if args.examples:
        checks += examples(args.examples)
    if args.threads:
        checks += [check for check in tests(args.threads) if check.name.endswith(THREAD_TESTS)]
    if args.fuzz:
        checks += fuzzing(args.fuzz)
    if args.js:
        checks += javascript(args.js, args.node_modules)
    if args.lint is not None:
        checks += linters(shlex.split(args.lint), args.file)
    if args.only:
        checks = [check for check in checks if any(text in check.name for text in args.only)]

    n_passed, n_failed, failures = 0, 0, []
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for check, outcome in zip(checks, pool.map(Check.run, checks)):
            verdict = "FAIL" if outcome.failed else "ok" if outcome.passed else "skip"
            print(f"{verdict:4} {outcome.passed:5} "
                  f"{outcome.cpu_seconds:6.1f} s  {check.name}", flush=True)
            n_passed += outcome.passed
            n_failed += outcome.failed
            if outcome.failed:
                failures.append(check.name)
                print("".join(f"    | {line}\n" for line in outcome.output.splitlines()),
                      flush=True)
    for name in failures:
        print(f"failed: {name}")
    print(f"{n_passed} passed, {n_failed} failed")
    return 1 if n_failed or not n_passed else 0


if __name__ == "__main__":
    sys.exit(main())
