"""The four ways to install, each into a fresh virtual environment and without a package index.

They share one build of English alone, which starts from the objects of the build under test.
"""
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

from harness import BUILD, ROOT, CommandTest

# Python's own lzma and bz2 would load the system's libraries.
MAPS = ("import sys; sys.modules.update(lzma=None, bz2=None); "
        "import sayso; print(sayso.speak('$5')); print(open('/proc/self/maps').read())")
CARRIED = "sayso|icu|pcre2|utf8proc|zstd|lzma|bz2|fst"


def run(*command, **more):
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
                          **more)
    assert done.returncode == 0, done.stdout
    return done.stdout


def borrow_build(build):
    """The copies are dated ahead, so that make takes them for newer than any clone's sources."""
    shutil.copytree(BUILD / "obj", build / "obj", ignore=lambda folder, names: [
        name for name in names if Path(folder).name == "obj" and "." in name or name[-2:] == ".d"])
    (build / "packs").mkdir()
    for name in "sayso-compile", "packs/en.pack", "packs/und.scripts":
        shutil.copy(BUILD / name, build / name)
    ahead = time.time() + 3600
    for path in build.rglob("*"):
        os.utime(path, (ahead, ahead))


class Installs(CommandTest):
    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.scratch = Path(scratch.name)
        borrow_build(cls.scratch / "build")
        cls.env = {name: value for name, value in os.environ.items()
                   if not name.startswith(("MAKE", "MFLAGS", "PYTHON", "PIP_", "GIT_"))}
        cls.env.update(LANGUAGES="en", BUILD=str(cls.scratch / "build"), PIP_NO_INDEX="1",
                       PIP_NO_CACHE_DIR="1", PIP_DISABLE_PIP_VERSION_CHECK="1")
        # The source is what the backend's own archive holds, which is thereby tested too.
        run(sys.executable, "-Bc", "import sys, sayso_backend as b; b.build_sdist(sys.argv[1])",
            cls.scratch, cwd=ROOT / "tools/wheel")
        run("tar", "xf", *cls.scratch.glob("*.tar.gz"), cwd=cls.scratch)
        cls.source, = cls.scratch.glob("sayso-*[0-9]")
        run(sys.executable, "-m", "venv", cls.scratch / "venv")  # for its pip
        cls.pip = next(cls.scratch.glob("venv/lib/*/site-packages/pip"))

    def install(self, *what, status=0, **env):
        self.venv = self.dir / "a venv"
        run(sys.executable, "-m", "venv", "--without-pip", self.venv)
        done = subprocess.run([self.venv / "bin/python", self.pip, "install", *what], text=True,
                              cwd=self.source, env={**self.env, **env}, capture_output=True)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stderr

    def installed(self, program, *args):
        """Runs it with no compiler, or anything else, on the PATH."""
        return self.output(*args, program=self.venv / "bin" / program, env={"PATH": "/nowhere"})

    def check_install(self):
        self.assertEqual(self.installed("sayso", "speak", "-t", "2 kg"), "two kilograms\n")
        spoken, maps = self.installed("python", "-c", MAPS).split("\n", 1)
        self.assertEqual(spoken, "five dollars")
        loaded = set(re.findall(rf"/.*/lib(?:{CARRIED})[^/\n]*$", maps, re.M))
        self.assertGreater(len(loaded), 6)
        self.assertEqual([path for path in loaded if not path.startswith(str(self.venv))], [])

    def test_pip_install_dot(self):
        self.install(".")
        self.check_install()

    def test_pip_install_from_git(self):
        for args in ["init"], ["add", "."], ["commit", "-m", "All"]:
            run("git", "-c", "user.name=a", "-c", "user.email=a@example.com", *args,
                cwd=self.source, env=self.env)
        self.install(f"git+file://{self.source}")
        self.check_install()

    def test_an_editable_install(self):
        self.install("-e", ".")
        self.assertEqual(self.installed("sayso", "speak", "-t", "2 kg"), "two kilograms\n")
        source = self.source / "src/python/sayso/compat.py"
        self.addCleanup(source.write_bytes, source.read_bytes())
        source.write_text("import sayso\nprint(sayso.speak('$5'))\n")
        self.assertEqual(self.installed("python", "-Bc", "import sayso.compat"), "five dollars\n")
        self.file("my.sayso", "language en\nrule mine code\n match Q7\n say {cldr month 5}\n")
        self.installed("sayso", "compile", "my.sayso", "-o", "p")
        self.assertEqual(self.installed("sayso", "speak", "--pack", "p", "-t", "Q7"), "May\n")

    def test_the_wheel(self):
        run("make", "wheel", f"PYTHON={sys.executable}", cwd=self.source, env=self.env)
        wheel, = self.scratch.glob("build/sayso-*-cp310-abi3-*linux*.whl")
        self.install(wheel)
        self.check_install()
        self.file("my.sayso", "include lang/hi/grammar.sayso\nrule mine code\n match Q7\n say q\n")
        self.installed("python", "-m", "sayso", "compile", "my.sayso", "-o", "p")
        self.assertEqual(self.installed("sayso", "speak", "--pack", "p", "-t", "Q7 2"), "q दो\n")
        for program in self.venv.glob("lib/*/site-packages/sayso/_prefix/bin/*"):
            outside = re.findall(r"(\S+)\.so\S* => (?!.*/a venv/)", run("ldd", program))
            self.assertEqual(set(outside), {"libc", "libm", "libgcc_s", "libstdc++"})
        with zipfile.ZipFile(wheel) as archive:
            names = archive.namelist()
            for name in names:
                self.assertNotRegex(archive.read(name), re.escape(bytes(ROOT)) + b"/|"
                                    + re.escape(bytes(self.scratch)), name)
        self.assertEqual(len([name for name in names if "/libsayso" in name]), 1)
        self.assertIn("sayso/py.typed", names)
        for library in CARRIED.split("|")[1:]:
            self.assertRegex("\n".join(names), f"/licenses/.*{library}")

    def test_a_missing_package_is_named(self):
        (self.dir / "empty").mkdir()
        self.assertRegex(self.install(".", status=1, PKG_CONFIG_LIBDIR=str(self.dir / "empty")),
                         "Please install .*libicu-dev")
