"""English and German, built by another compiler on conda-forge's newest ICU and OpenFst."""
import os
import re
import subprocess
from pathlib import Path

from harness import BUILD, ROOT

ENV = Path(os.environ.get("SAYSO_TOOLS", BUILD / "tools")) / "toolchains"
# One rule says a name from CLDR for each number.
GRAMMAR = "language {}\ntable names\n{}rule name code\n  match {{n:names}}\n  say {{n:names}}\n"


class Toolchain:
    name, settings = "", {}

    @classmethod
    def setUpClass(cls):
        cls.build = BUILD / "toolchains" / cls.name
        cls.sayso = cls.build / "sayso"
        env = {name: value for name, value in os.environ.items() if "FLAGS" not in name}
        env.update(PKG_CONFIG_LIBDIR=f"{ENV}/lib/pkgconfig", PATH=f"{ENV}/bin:{env['PATH']}")
        settings = {"BUILD": cls.build, "LANGUAGES": "en de", "CFLAGS": "-O0", "CXXFLAGS": "-O0",
                    "CPPFLAGS": f"-isystem {ENV}/include", **cls.settings}
        settings["LDFLAGS"] = f"-L{ENV}/lib -Wl,-rpath,{ENV}/lib {settings.get('LDFLAGS', '')}"
        done = subprocess.run(["make", "-s", *(f"{k}={v}" for k, v in settings.items()), "all",
                               "core"], cwd=ROOT, env=env, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr[-4000:]

    def comment(self, file):
        """The names that the compiler and the linker leave in a file."""
        return self.output("-p", ".comment", self.build / file, program="readelf")

    def test_the_examples(self):
        """But for those of a region, which is not built."""
        files = [self.file(f"{tag}/{path.name}", re.sub(rb".*lang=.*", b"", path.read_bytes()))
                 for tag in ("en", "de") for path in ROOT.glob(f"lang/{tag}/*examples.tsv")]
        self.assertRegex(self.output("test", *files, program=self.sayso),
                         r"\A\d{3,} passed, 0 failed\n\Z")
