"""The command transliterate. The words and their Latin forms are model-labelled."""
import itertools
import json
import unicodedata

from harness import ROOT, CommandTest

BOTH_WAYS = {
    "hi": "संस्कृत saṁskr̥ta कइ ka:i कै kai वाक्हीन vāk:hīna ज़्यादा zyādā पढ़ाई paṛhāī "
          "ख़ुश k͟huśa हँसी ham̐sī दुःख duḥkha जगत् jagat सोऽहम् sō’ham डॉक्टर ḍôkṭara",
    "mr": "सुऱ्या sur̆yā ॲप êpa बाळ bāḷa",
    "ne": "गर्\u200dयो gar̆yō",
    "bn": "বাংলা bāṁlā উৎসব uṯsaba যায় yāẏa অ্যাপ æpa",
    "as": "ৰাতিপুৱা rātipuvā",
    "pa": "ਪੰਜਾਬੀ paṁjābī ਮੈਂ maiṁ ਪੱਕਾ pakkā ਰੱਖ rakkha ਨੂੰ nūṁ ਸ਼ੇਰ śēra",
    "gu": "ગુજરાતી gujarātī",
    "or": "ଓଡ଼ିଆ ōṛiā ସ୍ୱର swara କାର୍ଯ୍ୟ kāryẏa",
    "ta": "தமிழ் tamiḻ அவன் avaṉ அஃது aḵtu ஃபோன் fōṉ கொடு koṭu",
    "te": "తెలుగు telugu బస్\u200cలో bas:lō",
    "kn": "ಕನ್ನಡ kannaḍa",
    "ml": "അവൻ avan അവന് avanŭ അത് at നൽകി nalki നല്കി nal:ki വർഷം varṣaṁ എന്റെ enṟe",
    "si": "ශ්\u200dරී śrī කඳු kan̆du කාර්ය kārya ඇස æsa"}
TO_LATIN = {
    "am": "ቋንቋ qʷanəqʷa ቤት bet",
    "ar": "القمر al-qmr مُدَرِّسٌ mudarrisun نُور nūr عَرَبِيَّة ʿarabiyyaẗ ٢٠؟ 20?",
    "fa": "می\u200cروم my-rvm",
    "ckb": "هەولێر hewlêr ئاو aw وڵات włat کوردی kurdî",
    "ug": "ئۇيغۇر uyghur سائەت sa'et"}
BLOCKS = {"Deva": 0x900, "Beng": 0x980, "Guru": 0xa00, "Gujr": 0xa80, "Orya": 0xb00, "Taml": 0xb80,
          "Telu": 0xc00, "Knda": 0xc80, "Mlym": 0xd00, "Sinh": 0xd80}


def nfc(text):
    return unicodedata.normalize("NFC", text)


class Transliterate(CommandTest):
    def convert(self, text, *flags):
        return self.output("transliterate", *flags, stdin=text + "\n")[:-1]

    def test_words_go_to_latin_and_the_indic_ones_come_back(self):
        for lang, pairs in {**BOTH_WAYS, **TO_LATIN}.items():
            with self.subTest(lang):
                native, latin = (" ".join(nfc(pairs).split()[side::2]) for side in (0, 1))
                self.assertEqual(self.convert(native, "-l", lang, "--to", "Latn"), latin)
                if lang in BOTH_WAYS:
                    self.assertEqual(self.convert(latin, "-l", lang, "--from", "Latn"), native)

    def test_any_two_consonants_and_any_two_vowels_come_back(self):
        for script, start in BLOCKS.items():
            def letters(*offsets):
                found = (chr(start + offset) for offset in offsets)
                return [c for c in found if unicodedata.category(c) == "Lo" and c == nfc(c)]
            if script == "Sinh":  # but for r and y, which get a joiner
                consonants, virama = letters(*range(0x1a, 0x3a), *range(0x3d, 0x47)), "\u0dca"
            else:  # but for the rare v of Odia
                consonants = [c for c in letters(*range(0x15, 0x3a)) if c != "ଵ"]
                virama = chr(start + 0x4d)
            vowels = letters(*range(5, 13), 15, 16, 19, 20)
            words = [a + virama + b for a, b in itertools.product(consonants, repeat=2)]
            words += [consonants[0] + a + b for a, b in itertools.product(vowels, repeat=2)]
            with self.subTest(script):
                self.assertGreater(len(words), 500)
                latin = self.convert("\n".join(words), "--from", script, "--no-clean")
                self.assertNotRegex(latin, "[\u0900-\u0dff]")
                self.assertEqual(self.convert(latin, "--from", "Latn", "--to", script).split(),
                                 words)

    def test_every_indic_script_can_write_every_other(self):
        words = " ".join(word for pairs in BOTH_WAYS.values() for word in pairs.split()[::2])
        for script, start in BLOCKS.items():
            strays = {c for c in self.convert(words, "--to", script)
                      if not start <= ord(c) < start + 0x80}
            self.assertLessEqual(strays, set(" ’\u200c\u200d"), script)

    def test_a_script_takes_the_nearest_letters_that_it_has(self):
        for to, expected in (("bn", "বিদ্যালয় গংগা ২৫।"), ("Orya", "ବିଦ୍ୟାଲୟ ଗଂଗା ୨୫।"),
                             ("Tamil", "வித்யாலய கங்கா 25।")):
            self.assertEqual(self.convert("विद्यालय गंगा २५।", "-l", "hi", "--to", to),
                             nfc(expected))

    def test_other_scripts_stay(self):
        mixed = "भारत ঢাকা ok 👩\u200d💻 Москва"
        self.assertEqual(self.convert(mixed, "-l", "hi"), mixed.replace("भारत", "bhārata"))
        self.assertEqual(self.convert(mixed), "bhārata ḍhākā ok 👩\u200d💻 Москва")
        self.assertEqual(self.convert("Namaste: café, ‘rāma’ 12 <unk>", "-l", "hi",
                                      "--from", "Latn"),
                         "नमस्ते: café, ‘राम’ 12 <unk>")

    def test_a_word_is_a_span_with_the_callers_offsets(self):
        span = json.loads(self.convert("a \u200eराम", "-l", "hi", "--json"))["spans"][-1]
        self.assertEqual([span[key] for key in ("class", "rule", "in_start", "in_end", "output")],
                         ["transliteration", "Deva", 5, 14, "rāma"])

    def test_it_runs_in_a_chain(self):
        self.assertEqual(self.output("run", "--steps", "speak,transliterate", "-lhi", "-t", "3"),
                         "tīna\n")

    def test_every_table_is_well_formed(self):
        for path in ROOT.glob("lang/*/transliteration.txt"):
            self.assertEqual(self.convert("a", "-l", path.parent.name), "a")

    def test_wrong_usage(self):
        for flags, expected in ((["--from", "Latn"], "--to or -l"), (["-l", "ru"], "Deva"),
                                (["--to", "Klingon"], '"Klingon"'), (["--to", "Arab"], "to Latn"),
                                (["-l", "am", "--to", "Deva"], "only to Latn")):
            self.assertIn(expected, self.message("transliterate", *flags, "-t", "a", status=2))

    def test_an_endless_word_is_refused(self):
        self.file("a.txt", "क" * 400000)
        self.assertIn("1 MB", self.message("transliterate", "a.txt", status=1))
