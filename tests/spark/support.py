"""What the Spark tests share: a corpus with every kind of trouble, and the command's answers."""
import gzip
import json
import os
import random
import sys
from pathlib import Path

import pyarrow as pa

from sayso.spark import _command, _job

sys.path += [str(Path(__file__).resolve().parents[2] / part) for part in ("tests/cli", "tools")]
from harness import CommandTest  # noqa: E402

LEXICON = "Zorp\tzorp the great\n"
FILTERS = ["--min-length", "8", "--max-length", "70", "--min-script", "0.6"]


def texts(n, seed):
    """Some are duplicates, exactly or but for case, and some fail each filter."""
    rng = random.Random(seed)
    shapes = ["Zorp paid ${} for it.", "Zorp PAID ${} for it.", "Gate {} is “shut”", "Hi", "",
              "Это было в {} году", "ﬁne, no digit", "{} km " * 9, "on\ttime at {}%"]
    return [rng.choice(shapes).format(*[rng.randrange(60)] * 9) for _ in range(n)]


def json_lines(n, seed):
    return "".join(f'{{"id": {i}.0,  "sentence":{json.dumps(text, ensure_ascii=bool(i % 2))}}}\r\n'
                   for i, text in enumerate(texts(n, seed))).encode()


def awkward_files():
    lines = ["\r\n".join(texts(100, seed)).encode() for seed in range(4)]
    return {
        "a/b.txt": b"\xEF\xBB\xBF" + lines[0] + b"\r\ncaf\xC3\xA9 \xFF\r\n" + lines[1],
        "a.jsonl": (json_lines(60, 5) + b'\n{"sentence": null}\n{bad\n{"text": "not this one"}\n'
                    + json_lines(60, 6)),
        "c.jsonl.gz": gzip.compress(json_lines(100, 7)),
        "d.txt.zst": pa.compress(lines[2], "zstd", asbytes=True),
        "e-wide.txt": lines[3].decode().encode("utf-16"),
        "f.csv": '\uFEFFid,text\n1,"It is 5 km,\nor more"\n2,Hi\n'.encode(),
        "g-empty.txt.gz": gzip.compress(b""),
        "clip.mp3": b"ID3", ".hidden.txt": b"It is not read\n",
    }


def job_of(*args):
    return _job.Job(*_command.parse([*args, "-o", "out"]))


def unpacked(path):
    with pa.input_stream(path) as stream:
        return stream.read()


class SparkTest(CommandTest):
    maxDiff = None

    def setUp(self):
        super().setUp()
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(self.dir)

    def command(self, *args):
        """Runs `sayso corpus` into expected/ and expected.rejects, and gives its summary."""
        return self.call("corpus", *args, "-o", "expected/", "--rejects", "expected.rejects")[1]

    def pieces_of(self, name, folder="out", end=""):
        stem, extension = os.path.splitext(name)
        return sorted([*Path(folder).glob(f"{name}{end}"),
                       *Path(folder).glob(f"{stem}-[0-9]*{extension}{end}")])

    def assert_as_the_command(self):
        """Each file's pieces, and then their rejects, must join to the command's bytes."""
        names = [str(path.relative_to("expected")) for path in sorted(Path("expected").rglob("*"))
                 if path.is_file() and path.suffix != ".rejects"]
        self.assertTrue(names)
        written = {Path("out/_SUCCESS")}
        for name in names:
            self.assertTrue(self.pieces_of(name), name)
            written.update(self.pieces_of(name))
            self.assertEqual(b"".join(map(unpacked, self.pieces_of(name))),
                             unpacked(f"expected/{name}"), name)
        self.assertEqual({path for path in Path("out").rglob("*") if path.is_file()}, written)
        rejects = [path for name in names
                   for path in self.pieces_of(name, "out.rejects", ".rejects")]
        self.assertEqual(b"".join(map(unpacked, rejects)), unpacked("expected.rejects"))
