"""`sayso score` on speakers' segments: overlaps, cpWER and tcpWER."""
import itertools
import json
import random

from harness import CommandTest


def distance(ref, hyp, meet=lambda a, b: True):
    """The textbook table, over words that are (text, start, end)."""
    row = list(range(len(hyp) + 1))
    for i, said in enumerate(ref):
        above, row = row, [i + 1]
        for j, heard in enumerate(hyp):
            row.append(min(above[j + 1] + 1, row[j] + 1,
                           above[j] + (said[0] != heard[0] if meet(said, heard) else 2)))
    return row[-1]


def timed_words(segments, speaker=None):
    """All the words here are equally long."""
    return [(word, *(start + (end - start) * n / len(words) for n in (i, i + 1)))
            for who, start, end, words in sorted(segments, key=lambda segment: segment[1])
            if speaker in (who, None) for i, word in enumerate(words)]


def stm(segments):
    return "".join(f"m 1 s{who} {start} {end} {' '.join(words)}\n"
                   for who, start, end, words in segments)


def meeting(rng, n_speakers, n_turns):
    """Nobody overlaps themselves."""
    free, segments = [0] * n_speakers, []
    for turn in range(n_turns):
        who = rng.randrange(n_speakers)
        start = max(free[who], 2 * turn + rng.randrange(4))
        free[who] = start + rng.randint(1, 6)
        segments.append((who, start, free[who], rng.choices("bcdfghjklm", k=rng.randint(1, 8))))
    return segments


class MeetingTest(CommandTest):
    def system(self, ref, hyp, *flags, names=("ref.stm", "hyp.stm")):
        for name, content in zip(names, (ref, hyp)):
            self.file(name, content)
        return json.loads(self.output("score", "--json", *names, *flags))["systems"][0]


class Overlaps(MeetingTest):
    def test_a_perfect_transcript_of_a_lively_meeting_is_right(self):
        rng = random.Random(1)
        for _ in range(5):
            segments = meeting(rng, 4, 60)
            words = sorted(timed_words(segments), key=lambda word: word[1])
            ctm = "".join(f"m 1 {start:.3f} {end - start:.3f} {word}\n"
                          for word, start, end in words)
            found = self.system(stm(segments), ctm, names=("ref.stm", "hyp.ctm"))
            self.assertEqual((found["word_errors"], found["words"]), (0, len(words)))
            late = [(9 - who, start + 0.3, end + 0.4, said) for who, start, end, said in segments]
            self.assertEqual(self.system(stm(segments), stm(late))["word_errors"], 0)

    def test_errors_go_to_their_speaker_and_numbers_are_read(self):
        heard = "we they paid keep twelve pens dollars".split()
        found = self.system("m A ann 0 3 We paid $12.\nm A bob 0.5 3 They keep hens.\n",
                            "".join(f"m A {i / 3} 0.3 {word}\n" for i, word in enumerate(heard)),
                            names=("ref.stm", "hyp.ctm"))
        self.assertEqual([(g["name"], g["words"], g["word_errors"]) for g in found["groups"]],
                         [("ann", 4, 0), ("bob", 3, 1)])

    def test_segments_may_be_cut_elsewhere(self):
        ref = "m A ann 0 2 one two three { four / for }\nm A bob 2 20 five six\n"
        for hyp, errors in (("m A x 0 20 one two three four five six\n", 0),
                            ("m 1 x 0 1 one\nm 1 x 1 3 { a / two } three for five\n", 1),
                            ("m A x 15 20 one two three four five six\n", 8)):
            found = self.system(ref, hyp, "--normalize", "none")
            self.assertEqual((found["word_errors"], found["paired_by"]), (errors, "time"), hyp)


class Speakers(MeetingTest):
    def test_both_rates_are_the_least_of_all_assignments(self):
        rng = random.Random(2)
        for _ in range(30):
            ref, hyp = (meeting(rng, rng.randint(1, 4), rng.randint(1, 14)) for _ in range(2))
            collar = rng.choice([0.001, 1.001, 4.001])
            found = self.system(stm(ref), stm(hyp), "--normalize", "none", "--metrics",
                                "cpwer,tcpwer", "--collar", str(collar))
            for name, reach in (("cpwer", 1e9), ("tcpwer", collar)):
                errors = [[distance(timed_words(ref, i), timed_words(hyp, j),
                                    lambda a, b: a[1] - reach < (b[1] + b[2]) / 2 < a[2] + reach)
                           for j in range(4)] for i in range(4)]
                least = min(sum(errors[i][j] for i, j in enumerate(order))
                            for order in itertools.permutations(range(4)))
                self.assertEqual((found[f"{name}_errors"], found[f"{name}_words"]),
                                 (least, len(timed_words(ref))), name)

    def test_readings_count_and_so_does_time(self):
        found = self.system("a 1 al 0 3 um 12 goats in healthcare\na 1 bo 1 3 $5\nb 1 cy 0 1 no\n",
                            "a 1 x 21 23 five dollars\na 1 y 0 3 twelve goats in health care\n",
                            "--metrics", "cpwer,tcpwer")
        self.assertEqual([(r["name"], r["cpwer_words"], r["cpwer_errors"], r["tcpwer_errors"])
                          for r in found["recordings"]], [("a", 6, 0, 4), ("b", 1, 1, 1)])
        self.assertAlmostEqual(found["cpwer"], 100 / 7, 3)

    def test_seglst_with_and_without_times(self):
        ref = [{"session_id": "m", "speaker": "ann", "words": "caf\u00e9 open", "start_time": "0.5",
                "end_time": 2}, {"session_id": "m", "speaker": 7, "words": "yes", "start_time": 1,
                                 "end_time": 2}]
        found = self.system(json.dumps(ref), "m A x 0 2 café open\nm A x 1 2 yes\n",
                            "--metrics", "wer,cpwer,tcpwer", names=("ref.json", "hyp.stm"))
        self.assertEqual([found[key] for key in ("word_errors", "cpwer_errors", "tcpwer_errors")],
                         [0, 2, 2])
        bare = json.dumps([{key: row[key] for key in ("session_id", "speaker", "words")}
                           for row in ref])
        found = self.system(json.dumps(ref), bare, "--metrics", "wer,cpwer",
                            names=("ref.json", "bare.json"))
        self.assertEqual((found["wer"], found["cpwer"]), (0, 0))
        self.assertIn("start_time", self.message("score", "--metrics", "tcpwer", "ref.json",
                                                 "bare.json", status=1))

    def test_what_cannot_be_scored_is_named(self):
        self.file("a.stm", "m 1 a 0 1 yes\n")
        self.file("a.ctm", "m 1 0 1 yes\n")
        self.file("a.json", '[{"session_id": 1, "speaker": "a", "words": ""},\n{"session_id": 1}]')
        self.file("cut.json", '[{"session_id": "m", "speaker": "a", "words": ""},\n\n{"ses')
        self.file("crowd.stm", "".join(f"m 1 s{i} {i} {i + 1} yes\n" for i in range(65)))
        for args, status, message in ((["a.ctm"], 2, "a.ctm is neither"),
                                      (["a.json"], 1, "a.json:2: a SegLST segment needs"),
                                      (["cut.json"], 1, "cut.json:3: invalid JSON"),
                                      (["crowd.stm"], 1, "more than 64 speakers"),
                                      (["a.stm", "--collar", "-1"], 2, "takes seconds")):
            self.assertIn(message, self.message("score", "--metrics", "cpwer", "a.stm", *args,
                                                status=status))
