"""A file's layout is taken from clear evidence, or else the message names the flag to give."""
import json

from harness import CommandTest

REFS = ["hello big world", "good day"]
HYPS = ["hello world", "good day"]


def rows(pattern, ids, texts):
    return "".join(pattern.format(*pair) + "\n" for pair in zip(ids, texts))


def jsonl(*objects):
    return "".join(json.dumps(item) + "\n" for item in objects)


class Scoring(CommandTest):
    def system(self, files, *flags):
        for name, content in files.items():
            self.file(name, content)
        return json.loads(self.output("score", "--json", *files, *flags))["systems"][0]

    def assert_one_of_five(self, files, *flags, paired_by=None):
        with self.subTest(files):
            found = self.system(files, *flags)
            self.assertEqual((found["word_errors"], found["words"]), (1, 5))
            self.assertEqual(found["paired_by"], paired_by or found["paired_by"])

    def assert_refused(self, files, words, status=1):
        for name, content in files.items():
            self.file(name, content)
        self.assertRegex(self.message("score", *files, status=status), words)

    def test_ids_of_any_shape_in_any_layout(self):
        for ids in (("a.wav", "b.wav"), ("clips/x.flac", "clips/y.flac"), ("s+a-001", "s+b-002"),
                    ("u1", "u2"), ("007", "012"), ("4t0c0201", "4t0c0202"), ("話者_1", "話者_2"),
                    ("1089-134686-0000", "1089-134686-0001")):
            for pattern in ("{} {}", "{}\t{}", "{}|{}", "{1} ({0})", "{}\tann\t{}\t1.5"):
                self.assert_one_of_five({"r.txt": rows(pattern, ids, REFS),
                                         "h.out": rows(pattern, ids[::-1], HYPS[::-1])})
        for ids in ("intro", "outro"), ("5", "17"):
            self.assert_one_of_five({"r": rows("{}\t{}", ids, REFS),
                                     "h": rows("{}\t{}", ids[::-1], HYPS[::-1])})

    def test_one_line_with_an_id(self):
        for pattern in "utt_1 {}", "{} (u1)", "a.wav\t{}", "a.wav,{}":
            self.assert_one_of_five({"r": pattern.format("a b c d e"),
                                     "h": pattern.format("a b c d")})

    def test_numbers_that_start_lines(self):
        self.assert_one_of_five({"r": "1 a b\n2 c d\n3 e\n", "h": "3 e\n1 a b\n2 c\n"})
        self.assert_one_of_five({"r": "5 fat hens\n9 goats\n", "h": "5 hens\n9 goats\n"},
                                paired_by="position")
        self.assert_refused({"r": "101 a b\n207 c\n", "h": "101 a\n207 c\n"}, "101.*--format kaldi")
        self.assert_one_of_five({"r.csv": "id,text\n" + rows("{},{}", "ab", REFS),
                                 "h": rows("{} {}", "ba", HYPS[::-1])}, paired_by="id")

    def test_ids_that_only_the_other_side_shows(self):
        for pattern, ids in (("{} {}", ["/data/a", "/data/b"]), ("{} {}", ["spk-a", "spk-b"]),
                             ("{}: {}", ["a.wav", "b.wav"]), ("{},{}", ["01", "02"]),
                             ("{1} ({0})", ["spk-a", "spk-b"]), ("{} {}", ["1", "2"])):
            self.assert_one_of_five({"r": rows(pattern, ids, REFS),
                                     "h": rows(pattern, ids[::-1], HYPS[::-1])}, paired_by="id")
        self.assert_refused({"r": "a b (x)\nc (y)\n", "h": "c (y)\na (x)\n"}, '"x".*--format trn')
        self.assert_refused({"r": "s-a b\ns-c d\n", "h": "s-a\ns-c d\n"}, "s-a.*--format kaldi")
        self.assert_refused({"r": "1,a b\n2,c\n", "h": "1,a\n2,c\n"}, "--format csv")

    def test_a_header_over_lines_with_ids(self):
        self.assert_one_of_five({"r": "id text\n" + rows("{} {}", "12", REFS),
                                 "h": "file hypothesis\n" + rows("{} {}", "12", HYPS)})

    def test_text_that_only_looks_laid_out(self):
        for text in ("B12 is good\nB12 helps\n", "Yes, text me\nNo, thanks\n",
                     "we left (laughs)\nso (sighs)\n"):
            self.assertEqual(self.system({"r": text, "h": text}, "--normalize", "none")["words"], 5)

    def test_nist_files_under_other_names(self):
        self.assert_one_of_five(
            {"a.ref": ";; note\nrec 1 ann 0 2 <o> hello big world\nrec 1 bo 2 4 good day\n",
             "a.hyp": "rec 1 -0.1 .2 hello\nrec 1 5e-1 -0.01 world 0.9\nrec 1 2.5 0 good\n"
                      "rec 1 +3,0 1E-1 day\n"}, paired_by="time")
        self.assert_one_of_five({"r": "token|speaker\nhello|1\nbig|1\nworld|1\ngood|1\nday|1\n",
                                 "h": "hello world\ngood day\n"})

    def test_nists_tokens_have_no_percent(self):
        self.file("a.glm", ";;\nUH => %HESITATION / [ ] __ [ ]\nUH-HUH => %BCACK / [ ] __ [ ]\n")
        for ref, hyp, flags, counts in (
                ("%HESITATION so", "uh so", [], (0, 1)), ("so (%hesitation)", "so", [], (0, 1)),
                ("{ %HESITATION / a } so", "so", [], (0, 1)), ("so", "%UH so", [], (0, 1)),
                ("%HESITATION so", "no so", [], (1, 1)), ("5 % off", "five off", [], (1, 3)),
                ("%BCACK so", "uh-huh so", ["--equivalents=a.glm"], (0, 2)),
                ("%HESITATION so", "so", ["--distinguish=fillers"], (1, 2)),
                ("%HESITATION so", "uh so", ["--distinguish=fillers", "--equivalents=a.glm"],
                 (0, 2)),
                ("%HESITATION so", "UH so", ["--normalize=none", "--equivalents=a.glm"], (0, 2))):
            with self.subTest(ref=ref, hyp=hyp, flags=flags):
                found = self.system({"r.trn": ref + " (a_1)\n", "h.trn": hyp + " (a_1)\n"}, *flags)
                self.assertEqual((found["word_errors"], found["words"]), counts)

    def test_headers_over_both_sides(self):
        for header, pattern in (
                ("ref,hyp", "{},{}"), ("prediction,ground_truth", "{1},{0}"),
                ("Reference text;Hypothesis text", "{};{}"), ("asr,gold", "{1},{0}"),
                ("pred,label", "{1},{0}"), ("machine\tmanual", "{1}\t{0}"),
                ("Results,Monday\n\nclip,whisper_large,truth,wer", "a.wav,{1},{0},0.5"),
                (",sentence,tiny_en", "0,{},{}"), ("refText\thypText", "{}\t{}")):
            for name in "a.csv", "a.txt":
                if name == "a.csv" or "ref" in header.lower():
                    self.assert_one_of_five({name: header + "\n" + rows(pattern, REFS, HYPS)})
        self.assert_one_of_five({"a.csv": rows("{},{},0.5", REFS, HYPS)})
        self.assert_one_of_five({"a.txt": rows("{}\t{}", REFS, HYPS)})

    def test_sides_that_cannot_be_told(self):
        both = rows("{},{}", REFS, HYPS)
        self.assert_refused({"a.csv": "soll,ist\n" + both}, 'a.csv:1: "soll,ist".*--header yes')
        self.assert_refused({"a.csv": "id,soll,ist\n" + rows("1,{},{}", REFS, HYPS)},
                            '--field and --hyp-field.*"soll", "ist"', status=2)
        self.assert_refused({"a.csv": "ref,hyp_a,hyp_b\na b,a b,a c\n"}, "--hyp-field", status=2)
        self.assert_refused({"a.tsv": rows("u{}\t{}", "12", REFS)}, "second file", status=2)
        self.assert_one_of_five({"a.csv": "soll,ist\n" + both}, "--field=soll", "--hyp-field=ist")

    def test_headers_over_one_side(self):
        for ref, hyp in ("ref", "hyp"), ("Transcript", "prediction"):
            self.assert_one_of_five({"r.csv": "\n".join([ref, *REFS]),
                                     "h.csv": "\n".join([hyp, *HYPS])})
        self.assert_one_of_five({"r.csv": "datei,satz\n" + rows("{}.wav,{}", "ab", REFS),
                                 "h.csv": "erkannt,datei\n" + rows("{1},{0}.wav", "ba",
                                                                   HYPS[::-1])},
                                paired_by="datei")

    def test_any_key_that_both_sides_share(self):
        for key, ids in (("audio_path", ["a.wav", "b.wav"]), ("take", [7, 3]), ("stück", "xy"),
                         ("audio", [{"path": "a.wav"}, {"path": "b.wav"}])):
            self.assert_one_of_five(
                {"r.jsonl": jsonl(*({"id": n, key: ids[n], "text": REFS[n]} if key == "audio_path"
                                    else {key: ids[n], "text": REFS[n]} for n in (0, 1))),
                 "h.jsonl": jsonl(*({"id": 1 - n, key: ids[n], "text": HYPS[n]} for n in (1, 0)))},
                paired_by="audio.path" if key == "audio" else key)
        self.assert_one_of_five({"r.csv": "path,text\n" + rows("/data/{}.wav,{}", ["u1", "u2"],
                                                               REFS),
                                 "h": rows("{} {}", ["u2", "u1"], HYPS[::-1])}, paired_by="path")

    def test_a_measure_is_no_key(self):
        self.assert_one_of_five({"r.csv": "n_words,text\n" + rows("{},{}", "32", REFS),
                                 "h.csv": "n_words,text\n" + rows("{},{}", "23", HYPS)},
                                paired_by="position")

    def test_one_recording_in_several_rows(self):
        def manifest(texts, offsets):
            return jsonl(*({"audio_filepath": "a.wav", **offset, "text": text}
                           for text, offset in zip(texts, offsets)))
        self.assert_one_of_five({"r.json": manifest(REFS, [{"offset": 0}, {"offset": 1.5}]),
                                 "h.json": manifest(HYPS[::-1],
                                                    [{"offset": 1.5}, {"offset": 0.0}])},
                                paired_by="audio_filepath,offset")
        self.assert_one_of_five({"r.json": manifest(REFS, [{}, {}]),
                                 "h.json": manifest(HYPS, [{}, {}])},
                                paired_by="position")
        self.assert_refused({"r.json": manifest(REFS, [{}, {}]), "h.jsonl": manifest(HYPS, [{}])},
                            'r.json:2: the audio_filepath "a.wav" is on line 1.*--pair-by')

    def test_the_user_says_how_to_pair(self):
        files = {"r.csv": "id,size,text\n" + rows("{},{}", ["a,3", "b,4"], REFS),
                 "h.csv": "id,size,text\n" + rows("{},{}", ["c,3", "d,4"], HYPS)}
        self.assert_refused(files, "none of the ids.*--pair-by")
        for by in "position", "size":
            self.assert_one_of_five(files, "--pair-by", by, paired_by=by)
        self.assertIn('no field "x"', self.message("score", *files, "--pair-by", "x", status=2))

    def test_an_empty_hypothesis_that_lost_its_tab(self):
        self.assert_one_of_five({"r.tsv": "u1\ta b\nu2\tc d\nu3\te\n",
                                 "h.tsv": "u1\ta b\nu2\tc d\nu3\n"})


class Steps(CommandTest):
    def test_only_the_text_is_spoken(self):
        for name, sample in (
                ("a.csv", "phrase,label\nI paid @,1\nNice day,0\n"),
                ("a.csv", "satz;note\nI paid @;1\nNice day;2\n"),
                ("a.csv", "I paid @,1\nNice day,0\n"),
                ("a.csv", "7,content\n8,for @\n"),
                ("a.csv", "u1,content @\nu2,text\n"),
                ("a.csv", "Content,Interviews 2024\n\nid,text\n1,@\n"),
                ("a.csv", "Text,2024\nid,text,n\n1,@,2\n"),
                ("a.csv", "Title,Round 2\nDate,2024\n\nspeaker,line\nAnn Lee 2,for @\n"),
                ("a.csv", "id,text,n 1\n1,@,2\nid,text,n 1\n2,@,3\n"),
                ("a.csv", '{"id": 1, "text": "@"}\n'),
                ("a.tsv", "1\t2.5\tfor @\n2\t3.5\tyes\n"),
                ("text", "s+a-001 @\ns+a-002 @\n"),
                ("a.txt", "utt_1 @\nutt_2 @\n"),
                ("a.txt", "a1.wav|for @\na2.wav|or @\n"),
                ("a.txt", "id,text\n1,@\n"),
                ("a.log", '{"n": 1, "text": "@"}\n'),
                ("a.txt", "1\n00:00:01,000 --> 00:00:02,000\n@\n"),
                ("a.ref", ";; 5\nfor @ (s1_01)\n@ (s1_02)\n"),
                ("a.stm", "r1 1 s1 0.5 2.5 <o,f0> @\n"
                          "r1 1 s1 2.5 3 ignore_time_segment_in_scoring\n")):
            with self.subTest(sample):
                self.file(name, sample.replace("@", "$5"))
                self.assertEqual(self.output("speak", name), sample.replace("@", "five dollars"))

    def test_running_text_stays_lines(self):
        for text in ("B12 is good\nF-16 jets\n", "555-123-4567 Jo\n555-123-4568 Al\n",
                     "1,250 hens\n2,500 goats\n", "Yes, text 1\nNo, text 2\n",
                     "Lee (2019)\nNg (2020)\n", "10:30 --> 11:00 is 1\n2\n"):
            self.file("a.txt", text)
            self.assertNotRegex(self.output("speak", "a.txt"), r"\d")

    def test_what_is_unclear_names_the_flag(self):
        for name, content, words in (
                ("a.csv", "en,fr\nI paid $5,J'ai payé 5 $\nGood day,Bonne journée\n", "--header"),
                ("a.csv", "question,answer\nIs it 5?,It is 5\n", '--field.*"question", "answer"'),
                ("a.csv", "Well then, it is 5\nIf so, pay 6\n", "--field.*--format text"),
                ("a.srt", "It is 5\n", "no line of times.*--format"),
                ("a.ctm", "r 1 0.1 0.2 five\nr 1 0.3 0.2 hens\n", "ctm.*--format text")):
            self.file(name, content)
            self.assertRegex(self.message("speak", name, status=1), words)


class Sheets(CommandTest):
    def test_a_lexicon_in_any_form(self):
        for name, content in (
                ("a.csv", "\ufeffWord;Pronunciation\r\nnginx;engine x\r\n"),
                ("a.csv", 'My words,,\n\nNote,Say as,Term\n"a, b\nc","engine x",nginx\n'),
                ("a.txt",
                 '# sayso lexicon 1\n# mine, all mine\nnginx,engine x\n"1,0",ten,one-way\n'),
                ("a.tsv", "a|b;c\td\nnginx\tn jinx\t0.5\nnginx\tengine x\t-0.01\n"),
                ("a.tsv", "written\tspoken\tweight\nnginx\tn jinx\t2\nnginx\tengine x\t1\n"),
                ("a.jsonl", '{"written": "nginx", "spoken": "engine x"}\n')):
            self.file(name, content)
            self.assertEqual(self.output("speak", "--lexicon", name, "-t", "a Word on nginx"),
                             "a Word on engine x\n", content)

    def test_a_lexicons_first_row_is_no_header_by_chance(self):
        for written, spoken in (("ref", "reference"), ("Word", "Microsoft Word"),
                                ("Rdg", "Reading"), ("text", "message"),
                                ("pron", "pronunciation")):
            self.file("a.tsv", f"{written}\t{spoken}\nk8s\tkates\n")
            self.assertEqual(self.output("speak", "--lexicon", "a.tsv", "-t", written),
                             spoken + "\n")

    def test_a_lexicons_header_with_one_known_name(self):
        for header in "Word,Aussprache", "drug,pronunciation", "Name,How to say it,Notes":
            self.file("a.csv", f"{header}\nnginx,engine x\n")
            self.assertEqual(self.output("speak", "--lexicon", "a.csv", "-t",
                                         "Word drug Name nginx"), "Word drug Name engine x\n")

    def test_a_lexicons_faults_keep_their_lines(self):
        for content, words in (('word,say,note,flags\na,b,"c\nd"\n\ne,f,,loud\n',
                                "a.csv:5: .*loud"),
                               ("# sayso lexicon 2\nword,say\n", "a.csv:1: .*format 1"),
                               (b"a,b\ncaf\xe9,c\n", "a.csv:2: .*save the file as UTF-8\n$")):
            self.file("a.csv", content)
            self.assertRegex(self.message("speak", "--lexicon", "a.csv", "-t", "a", status=1),
                             words)

    def test_a_taxonomy_in_any_order(self):
        for content in ("occupation,isco\nlorry driver,8332\nchef,3434\n",
                        "beruf,isco\nlorry driver,8332\nchef,3434\n",
                        "ISCO 08 Code,Beruf\n8332,lorry driver\n3434,chef\n",
                        "chef,3434\nbaker,7512\n",
                        "Jobs 2024\n\nisco;title\n8332;lorry driver\n3434;chef\n",
                        "title,label\nlorry driver,8332\nchef,3434\n"):
            self.file("a.csv", content)
            flags = ["--header=yes"] * content.startswith("beruf")
            if flags:
                self.assertIn("--header", self.message("train", "match", "--taxonomy", "a.csv",
                                                       "-o", "m", status=1))
            self.call("train", "match", "--taxonomy", "a.csv", "-o", "m", *flags)
            self.assertRegex(self.output("match", "-m", "m", "-t", "chef"), "^3434\tchef")

    def test_equivalents_from_a_spreadsheet(self):
        self.file("a.csv", '\ufeffNote;To;From\r\nvan;"New York; NY";NYC\r\n;;\r\n')
        self.file("r", "NYC\nfrom\nNYC\n")
        self.file("h", "new york ny\nto\nvan\n")
        found = json.loads(self.output("score", "--json", "--equivalents", "a.csv", "r", "h"))
        self.assertEqual(found["systems"][0]["wrong_utterances"], 2)

    def test_training_pairs_from_a_spreadsheet(self):
        self.file("a.tsv", "u r, l8\tyou are, late\n" * 20)
        self.file("a.csv", "Standard,Who,Raw\r\n" + '"you are, late",Jo,"u r, l8"\r\n' * 20)
        for name in "a.tsv", "a.csv":
            self.call("train", "respell", "--pairs", name, "-o", name + ".model")
        self.assertEqual(*((self.dir / f"a.{end}.model").read_bytes() for end in ("tsv", "csv")))


class TextStaysText(CommandTest):
    def changed(self, name, content, *flags):
        self.file(name, content)
        return self.output("scrub", name, *flags)

    def test_no_cell_becomes_a_formula(self):
        for cell, expected in (("&#61;3+3", "'=3+3"), ("<b>@SUM(A1)</b>", "'@SUM(A1)"),
                               ("&#45;2+3", "'-2+3"), ("&#43;cmd|x", "'+cmd|x"),
                               ("&#45;5 degrees", "-5 degrees"), ("&#45;5.5", "-5.5"),
                               ("=A1&amp;B1", "=A1&B1"), ("a &#61; b", "a = b")):
            self.assertEqual(self.changed("a.csv", f"id,text\n1,{cell}\n"),
                             f"id,text\n1,{expected}\n")
            self.assertEqual(self.changed("a.tsv", f"id\ttext\n1\t{cell}\n", "--into", "new"),
                             f"id\ttext\tnew\n1\t{cell}\t{expected}\n")

    def test_no_quote_joins_two_rows(self):
        self.assertEqual(self.changed("a.tsv", 'id\ttext\n1\t&quot;x\n2\t"Go," &amp; y\n'),
                         'id\ttext\n1\t"""x"\n2\t"Go," & y\n')
        self.assertEqual(self.changed("a.tsv", "client_id\tsentence\n1\t&quot;x\n"),
                         'client_id\tsentence\n1\t "x\n')

    def test_a_changed_cell_keeps_its_line_ends(self):
        self.assertEqual(self.changed("a.csv", 'id,text\r\n1,"a\r\n&amp;\nb\r\nc"\r\n'),
                         'id,text\r\n1,"a\r\n&\nb\r\nc"\r\n')
