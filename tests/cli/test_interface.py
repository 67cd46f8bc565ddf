"""The released interface of the header and the command, as tests/interface.tsv records it."""
import json
import re

from harness import ROOT, CommandTest
from record import check_record

STORED = ROOT / "tests/stored"
PUBLIC_FEATURES = {"case", "gender", "number"}
NAMED_BY_THE_USER = {"slots", "styles", "features"}


def c_interface():
    header = re.sub(r"/\*.*?\*/", "", (ROOT / "src/sayso.h").read_text("utf-8"), flags=re.S)
    for declaration, name in re.findall(r"^SAYSO_API ([^(]*\b(sayso_\w+)\([^;]*);", header, re.M):
        yield f"c function {name}", " ".join(declaration.split())
    for name, value in re.findall(r"^    (SAYSO_\w+) = ([^\s,]+)", header, re.M):
        yield "c constants", f"{name}={value}"
    for name, body in re.findall(r"struct (sayso_\w+) \{(.*?)\}", header, re.S):
        for place, field in enumerate(body.split(";")[:-1]):
            yield f"c struct {name}", f"{place}: {' '.join(field.split())}"


def json_paths(value, path=""):
    if isinstance(value, list):
        for item in value:
            yield from json_paths(item, f"{path}[]")
    elif isinstance(value, dict):
        for key, item in value.items():
            yield f"{path}.{key}"[1:]
            if key not in NAMED_BY_THE_USER:
                yield from json_paths(item, f"{path}.{key}")


class Interface(CommandTest):
    def flags(self):
        for command in self.commands():
            yield "commands", command
            usage = self.output(*command.split(), "--help")
            for flags in re.findall(r"^  (-\w,|   ) (--\S+)(?: (\S+\|\S+))?", usage, re.M):
                letter, flag, choices = flags
                yield f"flags of {command}", f"{letter.strip()}{flag}"
                for choice in choices.split("|") if choices else []:
                    yield f"values of {flag}", choice
        for flag in re.findall(r"(?<= )--?\w+", self.call("compile", status=2)[1].split("\n\n")[3]):
            yield "flags of compile", flag

    def languages(self):
        for line in self.output("languages", "--json").splitlines():
            language = json.loads(line)
            tag = language["tag"]
            for step in language["steps"]:
                yield f"languages of {step}", tag
            for name in language["classes"]:
                yield f"languages with the class {name}", tag
            for name, values in language["styles"].items():
                for value in values:
                    yield f"languages with the style {name}={value}", tag
            if language["coverage"] == "full":
                for form in self.output("number", "-l", tag, "--forms").splitlines():
                    kind, *features = form.split()
                    yield f"number forms of {tag}", kind
                    for name, values in (feature.split("=") for feature in features):
                        for value in values.split("|") if name in PUBLIC_FEATURES else []:
                            yield f"number forms of {tag}", f"{name}={value}"
            if language["coverage"] != "basic":
                message = self.message("fold", "-l", tag, "--skip", "?", status=2)
                for rule in message.split("there are: ")[1].strip().split(", "):
                    yield "script rules", rule

    def json_fields(self):
        self.file("ref", "s-1 a b $5 é\ns-2 d\n")
        self.file("hyp", "s-1 a x six dollars e\ns-2 c d\n")
        self.file("before", "well-known 5 के\nd e f\n")
        self.file("after", "well known 6 क\nde\n")
        self.file("gold", "baker\tt1\n")
        self.file("rows", "$5 ¤\n".encode() * 9 + b"a\n\xff\n")
        pairs = ["ref", "hyp", "hyp", "--format", "kaldi", "--metrics", "all", "--by", "speaker"]
        runs = {
            "speak": ["speak", "-t", "3/4 ¤"], "write": ["write", "-t", "twenty one"],
            "readings": ["readings", "-n1", "-t", "2024"], "check": ["check", "-t", "$2\tsix"],
            "number": ["number", "5"], "number --forms": ["number", "--forms"],
            "clean --check": ["clean", "--check", "-t", "ﬁ"],
            "graphemes": ["graphemes", "-t", "র্ত্রীংক্ሉ"],
            "graphemes --inventory": ["graphemes", "--inventory", "-t", "a"],
            "respell": ["respell", "-m", STORED / "respell-1.model", "-t", "u r"],
            "match": ["match", "-m", STORED / "match-1.model", "-t", "baker"],
            "match --gold": ["match", "-m", STORED / "match-1.model", "--gold", "gold"],
            "parse": ["parse", "-m", STORED / "parse-1.lexicon", "-t", "play it"],
            "languages": ["languages", "-l", "en"],
            "score": ["score", "-l", "am", *pairs, "--alignments", "--utterances", "utterances"],
            "audit": ["audit", "before", "after", "after", "after"]}
        texts = {name: self.call(*args, "--json", status=int(name in ("clean --check", "audit")))[0]
                 for name, args in runs.items()}
        self.output("corpus", "-q", "--steps", "speak", "--min-length", "2", "rows", "-o", "out",
                    "--rejects", "rejects", "--report", "report")
        for name in "utterances", "rejects":
            texts[name] = (self.dir / name).read_text("utf-8")
        texts["report"] = (self.dir / "report").read_text("utf-8").replace("\n", "")
        for name, text in texts.items():
            for line in text.splitlines():
                yield from ((f"json of {name}", path) for path in json_paths(json.loads(line)))

    def test_nothing_has_gone_and_all_is_recorded(self):
        present = {*c_interface(), *self.flags(), *self.languages(), *self.json_fields()}
        check_record(self, ROOT / "tests/interface.tsv", present)
