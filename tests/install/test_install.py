"""make install, make uninstall and make deb, and what they install."""
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from harness import BUILD, ROOT, CommandTest


def make(*args):
    subprocess.run(["make", "-s", "-C", ROOT, f"BUILD={os.path.relpath(BUILD, ROOT)}", *args],
                   check=True, stdout=subprocess.DEVNULL, umask=0o077)


def files_under(folder):
    return [path for path in folder.rglob("*") if not path.is_dir()]


class InstallTest(CommandTest):
    def shell(self, script, *args, shell="sh", **env):
        env = {"PATH": f"{self.prefix}/bin:{os.environ['PATH']}", "LC_ALL": "C.UTF-8", **env}
        return self.output("-c", script, shell, *args, program=shell, env=env)

    def check_commands(self, **env):
        self.assertEqual(self.shell("command -v sayso"), f"{self.prefix}/bin/sayso\n")
        self.assertEqual(self.shell("sayso speak -t '$5'", **env), "five dollars\n")
        self.file("my.sayso",
                  "include lang/hi/grammar.sayso\nrule mine code\n  match Q7\n  say q\n")
        script = "sayso compile my.sayso -o p; sayso speak --pack p -t 'Q7 2'"
        self.assertEqual(self.shell(script, **env), "q दो\n")


class Prefix(InstallTest):
    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.prefix = Path(scratch.name)
        make("install", f"PREFIX={cls.prefix}")

    def test_the_command_speaks_and_compiles(self):
        self.check_commands()
        self.assertIn(f"libsayso.so.1 => {self.prefix}/", self.shell("ldd $(command -v sayso)"))

    def test_the_example_in_the_manual_as_c_and_cpp_and_linked_statically(self):
        manual = (ROOT / "docs/api/c.md").read_text("utf-8")
        self.file("example.c", re.search(r"```c\n(.*?)```", manual, re.S)[1])
        command, shown = re.search(r"```console\n\$ cc (.*?)\n(.*?)```", manual, re.S).groups()
        strict = "-Wall -Wextra -pedantic -Werror"
        pc = {"PKG_CONFIG_PATH": f"{self.prefix}/lib/pkgconfig"}
        for compiler in "cc -std=c99", "c++ -std=c++11", "clang", "clang++ -xc++":
            with self.subTest(compiler):
                self.assertEqual(self.shell(f"{compiler} {strict} {command}",
                                            LD_LIBRARY_PATH=f"{self.prefix}/lib", **pc), shown)
        static = "$(pkg-config --cflags --static --libs sayso | sed s/-lsayso/-l:libsayso.a/)"
        self.assertEqual(self.shell(f"cc example.c {static} && ./a.out", **pc), shown)

    def test_nothing_refers_to_the_checkout_and_everyone_can_read_it(self):
        paths = files_under(self.prefix)
        self.assertGreater(len(paths), 100)
        for path in paths:
            self.assertTrue(path.resolve().is_relative_to(self.prefix.resolve()), path)
            self.assertFalse(f"{ROOT}".encode() in path.read_bytes(), path)
            self.assertTrue(path.stat().st_mode & path.parent.stat().st_mode & 0o004, path)

    def test_the_man_page_has_every_flag_and_keeps_the_examples_as_typed(self):
        page = self.output("-man", "-Tutf8", "-ww", "-k", "-P-cbou", "-rLL=200n",
                           self.prefix / "share/man/man1/sayso.1", program="groff")
        for command in "corpus", "score", "check":
            usage = self.output(command, "--help")
            for flag in re.findall(r"^  (?:-\w,|   ) (--\S+)", usage, re.M):
                self.assertIn(flag, page.split("\nFLAGS\n")[1])
            for example in usage.split("Examples:\n")[1].splitlines():
                self.assertIn(example, page)

    COMPLETIONS = {"sp": "speak", "trai": "train", "train m": "match",
                   "train match --tax": "--taxonomy",
                   "speak --no-c": "--no-clean", "speak --markup ss": "ssml",
                   "speak -l en-G": "en-GB", "run --steps clean,fo": "clean,fold",
                   "score --taxo": None}

    def test_bash_completes(self):
        script = ('. "$1"; shift; COMP_WORDS=(sayso "$@"); COMP_CWORD=$#; '
                  '_sayso sayso "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}"')
        path = self.prefix / "share/bash-completion/completions/sayso"
        for line, word in self.COMPLETIONS.items():
            self.assertEqual(self.shell(script, path, *line.split(), shell="bash").strip(),
                             word or "", line)
        self.shell('shellcheck -s bash "$1"', path)

    def test_zsh_completes(self):
        """Types each line and a tab into a real shell, whose Return key only shows the line."""
        self.file("setup", f"fpath+={self.prefix}/share/zsh/site-functions\n"
                  "autoload compinit; compinit -u -D\n"
                  'show() { print -r -- $BUFFER >>lines; BUFFER=; print "shown" }\n'
                  'zle -N show; bindkey "^M" show; bindkey "^J" show; print "ready"\n')
        self.shell('zmodload zsh/zpty; zpty z zsh -f -i; zpty -w z ". ./setup"\n'
                   'zpty -r z _out "*ready*"\n'
                   'for line; zpty -w z "sayso $line"$\'\\t\' && zpty -r z _out "*shown*"',
                   *self.COMPLETIONS, shell="zsh", TERM="vt100")
        lines = (self.dir / "lines").read_text().splitlines()
        self.assertEqual([line.split()[-1].rstrip("=,") for line in lines],
                         [word or line.split()[-1] for line, word in self.COMPLETIONS.items()])


class Staged(InstallTest):
    def test_destdir_can_be_moved_and_uninstall_leaves_only_what_was_there(self):
        stage = self.dir / "a stage"
        other = self.file("a stage/opt/s/lib/x/libother.so", "")
        places = f"DESTDIR={stage}", "PREFIX=/opt/s", "LIBDIR=/opt/s/lib/x"
        make("install", *places)
        self.prefix = stage / "opt/s"
        self.assertEqual(self.shell("sayso speak -t 2nd"), "second\n")
        self.assertEqual(self.shell("pkg-config --libs sayso",
                                    PKG_CONFIG_PATH=f"{self.prefix}/lib/x/pkgconfig").split(),
                         ["-L/opt/s/lib/x", "-lsayso"])
        make("uninstall", *places)
        self.assertEqual(files_under(stage), [other])

    @unittest.skipUnless(shutil.which("dpkg-shlibdeps"), "this is not Debian")
    def test_the_debian_package(self):
        make("deb")
        version = self.output("--version").split()[1]
        package, = BUILD.glob(f"sayso_{version}_*.deb")
        depends = self.output("-f", package, "Depends", program="dpkg-deb")
        for name in "libicu", "libpcre2", "libfst":
            self.assertIn(name, depends)
        self.assertNotRegex(depends, "-dev|sayso")
        self.output("-x", package, ".", program="dpkg-deb")
        self.prefix = self.dir / "usr"
        library, = self.prefix.glob("lib/*/libsayso.so.1")
        self.check_commands(LD_LIBRARY_PATH=library.parent)
