#!/usr/bin/env python3
"""Run the fuzzer's targets, or replay cases. `make fuzz` builds the fuzzer and calls this."""
from __future__ import annotations

import argparse
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from fuzz_seeds import TARGETS, written

SHORT_SEEDS = 300
TIMEOUT_SECONDS = 60  # for one case, on a machine that may be busy


def make_files(build: Path, folder: Path) -> None:
    """The sound packs and models that cases damage, and what their grammars may include."""
    shutil.copytree("grammars", folder / "grammars")
    for command in (
            ["compile", "tests/fuzz/grammars/sampler.sayso", "--far", folder / "sampler.far",
             "-o", folder / "sampler.pack"],
            ["compile", "tests/fuzz/grammars/letters.sayso", "-o", folder / "letters.scripts"],
            ["compile", "tests/grammars/english.sayso", "-o", folder / "english.pack"],
            ["train", "match", "--taxonomy", "tests/data/trades.tsv", "-o", folder / "match.model"],
            ["train", "respell", "--pairs", "tests/data/respell-pairs.tsv",
             "-o", folder / "respell.model"]):
        done = subprocess.run([build / "sayso", *map(str, command)], capture_output=True, text=True)
        if done.returncode:
            sys.exit(done.stderr)
    # Most cases change the records of a plain pack; these two change the other stored forms.
    shutil.copy(folder / "sampler.pack", folder / "squeezed.pack")
    shutil.copy("tests/stored/notation-1.pack", folder / "old.pack")
    for name in "sampler.pack", "english.pack", "letters.scripts":
        subprocess.run([build / "store-pack", folder / name, folder / name, "plain"], check=True)


def write_cases(folder: Path, cases: list[bytes]) -> list[str]:
    """Gives their paths. Each is named by its index."""
    folder.mkdir()
    paths = [folder / str(i) for i in range(len(cases))]
    for path, case in zip(paths, cases):
        path.write_bytes(case)
    return list(map(str, paths))


def env_of(target: str) -> dict[str, str]:
    return {"SAYSO_FUZZ_SETTINGS": "1"} if target == "options" else {}


def changed(rng: random.Random, case: bytes, other: bytes) -> bytes:
    """A stretch after the command's line gives way to a byte, to nothing, or to a part of other."""
    start = rng.randint(case.find(b"\n") + 1, len(case))
    taken = rng.randint(0, len(other))
    new = rng.choice([rng.randbytes(1), b"", other[taken:taken + rng.randint(1, 16)]])
    return case[:start] + new + case[start + rng.randint(0, 8):]


class Fuzzer:
    def __init__(self, build: Path, scratch: Path) -> None:
        self.home = build.resolve() / "fuzz"
        self.scratch = scratch
        make_files(build, scratch / "files")

    def call(self, arguments: list[str], env: dict[str, str], log: Path | None = None) -> int:
        env = {"UBSAN_OPTIONS": "print_stacktrace=1", **os.environ, **env,
               "ASAN_OPTIONS": "quarantine_size_mb=16:malloc_context_size=12",
               "SAYSO_FUZZ_FILES": str(self.scratch / "files"), "TMPDIR": str(self.scratch)}
        command = [str(self.home / "sayso-fuzz"), f"-timeout={TIMEOUT_SECONDS}",
                   "-rss_limit_mb=0", "-malloc_limit_mb=2048", *arguments]
        if not log:
            return subprocess.call(command, env=env)
        with log.open("wb") as file:
            return subprocess.call(command, env=env, stdout=file, stderr=file)

    def write_seeds(self, name: str) -> list[str]:
        target = TARGETS[name]
        folder = self.scratch / name
        paths = write_cases(folder, target.seeds(sys.maxsize))
        (folder / "list").write_text(",".join(paths))
        (folder / "words").write_text(target.dictionary())
        return [f"-seed_inputs=@{folder}/list", f"-dict={folder}/words",
                f"-max_len={target.max_len}", "-keep_seed=1", "-reload=0"]

    def replay(self, paths: list[str], env: dict[str, str]) -> bool:
        return self.call([f"-artifact_prefix={self.scratch}/", *paths], env) == 0

    def check_seeds(self) -> bool:
        """Those that are written out must run without an error."""
        paths = []
        for source in sorted(Path("tests/fuzz/seeds").glob("*.txt")):
            for i, case in enumerate(written(source.stem), 1):
                paths.append(self.scratch / f"{source.stem}-{i}")
                paths[-1].write_bytes(case)
        return self.replay(list(map(str, paths)), {"SAYSO_FUZZ_MUST_WORK": "1"})

    def run_short(self, name: str) -> bool:
        """libFuzzer's own changes follow coverage, which varies from run to run. These do not."""
        rng = random.Random(1)
        cases = TARGETS[name].seeds(SHORT_SEEDS)
        cases += [changed(rng, rng.choice(cases), rng.choice(cases))
                  for _ in range(TARGETS[name].short_runs)]
        paths = write_cases(self.scratch / name, cases)
        log = self.home / f"{name}.log"
        status = self.call([f"-artifact_prefix={self.home}/{name}-", *paths], env_of(name), log)
        if status:
            report = log.read_text("utf-8", "replace").rpartition("Running: ")[2]
            number = re.match(r".*/(\d+)\n", report)
            print(f"{name}: FAILED on", cases[int(number[1])] if number else "its start", report)
        else:
            print(f"{name}: {len(cases)} cases, nothing found", flush=True)
        return not status

    def run(self, name: str, seconds: int) -> bool:
        corpus = self.home / "corpus" / name
        corpus.mkdir(parents=True, exist_ok=True)
        arguments = [*self.write_seeds(name), "-entropic_scale_per_exec_time=1", str(corpus)]
        env = {**env_of(name), "SAYSO_FUZZ_SECONDS": str(seconds)}
        log = self.home / f"{name}.log"
        status = self.call([f"-artifact_prefix={self.home}/{name}-", "-print_final_stats=1",
                            *arguments], env, log)
        lines = log.read_text("utf-8", "replace").split("\n")
        progress = [i for i, line in enumerate(lines) if re.match(r"#\d+\t.*cov: ", line)]
        runs = [line.split()[-1] for line in lines if line.startswith("stat::number_of_exec")]
        if status or not progress or not runs:
            print(f"{name}: FAILED", *lines[progress[-1] + 1 if progress else 0:], sep="\n")
            return False
        edges = lines[progress[-1]].split("cov: ")[1].split()[0]
        print(f"{name}: {runs[0]} cases, {edges} edges, nothing found", flush=True)
        return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=", ".join(TARGETS))
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--seconds", type=int,
                        help="of CPU time for each target; without it, a short seeded pass")
    parser.add_argument("--replay", nargs="+", metavar="FILE", help="run just these cases")
    parser.add_argument("--check-seeds", action="store_true",
                        help="see that the cases in tests/fuzz/seeds run without an error")
    args = parser.parse_args()
    for name in args.targets:
        if name not in TARGETS:
            parser.error(f'there is no target "{name}"; there are: {", ".join(TARGETS)}')
    # Every case writes and syncs files, which is far quicker in memory.
    memory = "/dev/shm" if os.access("/dev/shm", os.W_OK) else None
    with tempfile.TemporaryDirectory(dir=memory) as scratch:
        fuzzer = Fuzzer(args.build, Path(scratch))
        if args.replay:
            return int(not fuzzer.replay(args.replay, {}))
        if args.check_seeds:
            return int(not fuzzer.check_seeds())
        results = [fuzzer.run(name, args.seconds) if args.seconds else fuzzer.run_short(name)
                   for name in args.targets or TARGETS]
    return int(not all(results))


if __name__ == "__main__":
    sys.exit(main())
