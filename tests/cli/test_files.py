"""Input and output of the step commands: files, pipes, encodings and failures."""
import json
import os
import resource
import select
import stat
import unittest

from harness import HANG_SECONDS, CommandTest

TEXT = "It costs $5.\n\nThe café is open.\n"
SPOKEN = "It costs five dollars.\n\nThe café is open.\n"


class Input(CommandTest):
    def test_inputs_come_in_order(self):
        self.file("a", "first")
        self.file("empty", "")
        self.assertEqual(
            self.output("speak", "a", "-t", "$5", "empty", "-", "-t", "", "a", stdin="piped\n"),
            "first\nfive dollars\npiped\n\nfirst\n")

    def test_files_as_people_save_them(self):
        for encoding in ("utf-8", "utf-8-sig", "utf-16"):
            for end in ("\n", "\r\n", "\r"):
                for text in (TEXT, TEXT[:-1]):
                    saved = text.replace("\n", end).encode(encoding)
                    self.assertEqual(self.output("speak", stdin=saved), SPOKEN, saved)

    def test_a_nul_byte_ends_nothing(self):
        self.assertRegex(self.output("speak", stdin="one \0 and $5\nmore\n"),
                         r"\Aone .*and five dollars\nmore\n\Z")

    def test_invalid_utf8_stops_after_the_good_lines(self):
        self.file("good", TEXT)
        self.file("bad", b"$5\ncaf\xe9\nlater\n")
        out, err = self.call("speak", "good", "bad", status=1)
        self.assertEqual(out, SPOKEN + "five dollars\n")
        self.assertIn("bad:2: invalid UTF-8 (0xE9) at byte 4 of the line", err)
        self.assertIn("--invalid replace", err)

    def test_invalid_utf8_can_be_replaced(self):
        row = json.loads(self.output("speak", "--invalid=replace", "--json", stdin=b"caf\xe9 $5"))
        self.assertEqual(row["input"], "caf\ufffd $5")
        self.assertEqual([(s["class"], s["in_start"], s["in_end"])
                          for s in (row["spans"][0], row["spans"][-1])],
                         [("encoding", 3, 4), ("money", 5, 7)])

    def test_a_missing_file_fails_before_any_output(self):
        self.file("folder/a", TEXT)
        self.assertIn("gone.txt", self.message("speak", "folder/a", "gone.txt", status=1))

    def test_threads_do_not_change_the_output(self):
        text = "".join(f"Row {n} of the café costs $5.\n" for n in range(20000))
        self.file("a", text + "and $5 " * 60000 + "\n" + text)
        alone = self.output("speak", "-j", "1", "a")
        self.assertEqual(alone.count("\n"), 40001)
        self.assertEqual(alone.count("five dollars"), 100000)
        self.assertTrue(self.output("speak", "-j", "7", "a") == alone)
        self.assertTrue(self.output("speak", stdin=(self.dir / "a").read_bytes()) == alone)

    def test_json_offsets_count_bytes_within_the_line(self):
        rows = [json.loads(line) for line in
                self.output("speak", "--json", stdin='plain\n"café" $5 now\n').splitlines()]
        self.assertEqual(rows[0], {"input": "plain", "output": "plain", "spans": []})
        span, = rows[1]["spans"]
        self.assertEqual((span["step"], span["input"], span["output"]),
                         ("speak", "$5", "five dollars"))
        self.assertEqual([span[k] for k in ("in_start", "in_end", "out_start", "out_end")],
                         [8, 10, 8, 20])


class Pipes(CommandTest):
    def test_each_line_is_answered_before_the_next_is_sent(self):
        process = self.start("speak", "-j", "4")
        for _ in range(3):
            process.stdin.write(b"$")
            process.stdin.write(b"5\r\n")
            self.assertTrue(select.select([process.stdout], [], [], HANG_SECONDS)[0])
            self.assertEqual(process.stdout.readline(), b"five dollars\n")

    def test_an_error_ends_the_job_though_the_input_stays_open(self):
        self.file("a", TEXT * 10000)
        process = self.start("speak", "-j", "4", "-o", "out", "a", "-")
        process.stdin.write(b"\xff\n")
        self.assertEqual(process.wait(HANG_SECONDS), 1)
        self.assertIn(b"standard input:1: ", process.stderr.read())

    def test_a_closed_pipe_ends_quietly(self):
        self.file("a", TEXT * 100000)
        process = self.start("speak", "a")
        process.stdout.readline()
        process.stdout.close()
        self.assertEqual(process.wait(HANG_SECONDS), 0)
        self.assertEqual(process.stderr.read(), b"")


class Output(CommandTest):
    def assert_folder_holds(self, expected):
        self.assertEqual({p.name: p.read_text("utf-8") for p in self.dir.iterdir()}, expected)

    def test_a_file_can_replace_its_own_input_and_keeps_its_mode(self):
        path = self.file("a", TEXT)
        path.chmod(0o640)
        self.assertEqual(self.output("speak", "a", "-o", "a"), "")
        self.assert_folder_holds({"a": SPOKEN})
        self.assertEqual(stat.S_IMODE(path.stat().st_mode), 0o640)

    def test_a_link_is_followed(self):
        self.file("real", "old")
        (self.dir / "link").symlink_to("real")
        self.output("speak", "-o", "link", stdin=TEXT)
        self.assert_folder_holds({"real": SPOKEN, "link": SPOKEN})

    def test_a_named_pipe_is_written_to_and_not_replaced(self):
        os.mkfifo(self.dir / "pipe")
        with open(os.open(self.dir / "pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
            self.output("speak", "-o", "pipe", stdin=TEXT)
            self.assertEqual(pipe.read().decode(), SPOKEN)

    def test_a_failed_write_leaves_the_old_file(self):
        self.file("out", "old")
        message = self.message(
            "speak", "-o", "out", stdin=TEXT * 1000, status=1,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)))
        self.assertIn("cannot write out: ", message)
        self.assert_folder_holds({"out": "old"})

    def test_a_kill_leaves_the_old_file(self):
        path = self.file("out", "old")
        process = self.start("speak", "-o", "out")
        process.stdin.write(TEXT.encode() * 100000)
        process.kill()
        process.wait()
        self.assertEqual(path.read_text(), "old")

    @unittest.skipUnless(os.path.exists("/dev/full"), "needs /dev/full")
    def test_a_full_disk_is_an_error(self):
        with open("/dev/full", "wb") as full:
            for args in (["speak", "-t", "a"], ["--help"]):
                self.assertIn("No space left", self.message(*args, stdout=full, status=1))

    def test_a_missing_folder_is_an_error(self):
        self.assertIn("cannot write no/out", self.message("speak", "-o", "no/out", status=1))

    def test_appending_to_the_input_is_refused(self):
        with self.file("a", TEXT).open("ab") as same:
            self.assertIn("both the input and the output",
                          self.message("speak", "a", stdout=same, status=1))
        self.assert_folder_holds({"a": TEXT})
