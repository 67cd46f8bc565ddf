"""The step `scrub`."""
from harness import CommandTest

DIRTY = {
    "itâ€™s â€œsoâ€\x9d and â€œsoâ€ too": "it’s “so” and “so” too",
    "it\x92s \x93so\x94\x81": "it’s “so”",
    "&eacute;&#233;&#xE9; &amp;quot; &#146; &lt;b&gt; a&#10;b&nbsp c": "ééé \" ’ <b> a b\xa0 c",
    "<P class='a>b' hidden>one<BR/>t<b>w</b>o</p><p>three <br> x</p>": "one two three  x",
    "a<!-- <b> -->b<script>if (a<b) x()</script>c": "ab c",
    "10<sup>-2</sup> of H<sub>2</sub>O in 1990<sup class=n>4</sup>": "10⁻² of H₂O in 1990 4"}
CORRECT = [
    "IRMÃ” e AMANHÃ… NÃO", "NESTLÉ® et JOSÉ’S", "„Fuß“ und Fuß\xadball", "«\xa0café\xa0» à\xa0»",
    "café…” é…”", "Úžasný VÝŠKA víš… máš“", "5 Å² PÅ\xa0DET", "2×£5 5 ×\xa05 3×½", "«Ñ» Â, Ã.",
    "<unk> <s> </s> <noise> List<T> <3 <bob@example.com>", "a<b and c>d, 1 < 2 > 0",
    "?a=1&copy=2 AT&T; R&D &#0; &#xD800; &#99999999999; &", "“as ‘it’ was”"]
LIKE_MACROMAN = [
    "l’été d’être «élu» jusqu’à\xa0à\xa0été", "“Ótimo” —él dijo— então…é", "t’áá ’á’í",
    "2√π σ√π ≈£5 ∆µ ≈∞ 5–£6 x≈±3", "„Öäm“ ‚Ääni‘ »Österreich« „§§ 12“", "aƒé ƒú",
    "déﬁé gro¬ße pr¬é", "ÕÄ ÁÉÍ col·légi"]
TEXTS = ["Café à la crème", "ÉCOLE CANCIÓN KÖLN", "Šiauliai, žąsis ir tėvas", "și țară", "£5 © 20°",
         "Я в доме", "नमस्ते दुनिया", "ሰላም ዓለም", "سلام و درود", "中 文", "ok 😀", "Việt Nam", "“É…”"]


def misread(text):
    return "".join(bytes([b]).decode("cp1252", "ignore") or chr(b) for b in text.encode())


class Scrub(CommandTest):
    def assert_gives(self, pairs, *flags):
        out = self.output("scrub", *flags, stdin="\n".join(pairs))
        self.assertEqual(out.split("\n")[:-1], list(pairs.values()))

    def test_dirt_goes(self):
        self.assert_gives(DIRTY)

    def test_correct_text_stays(self):
        self.assert_gives({text: text for text in CORRECT + LIKE_MACROMAN + TEXTS})

    def test_mojibake_of_any_script_once_or_twice(self):
        for spoil in (misread, lambda text: misread(misread(text)),
                      lambda text: text.encode().decode("latin-1")):
            self.assert_gives({f"ठीक {spoil(text)}": f"ठीक {text}" for text in TEXTS})

    def test_macroman(self):
        texts = [*TEXTS, "it’s “so” — 5 €", "Petrović był", "où est Zoë", "а ты где", "Ελλάδα",
                 "cafe\u0301", "한국어", "שלום", "Știință și artă",
                 "último", "já só", "ግን", "«да» и «нет»"]
        spoilt = {text.encode().decode("mac_roman"): text for text in texts}
        self.assert_gives({f"ठीक {given}": f"ठीक {text}" for given, text in spoilt.items()})
        self.assert_gives({"l’école caf√© l’été": "l’école café l’été"})
        self.assert_gives({"caf√© “a”": "caf√© “a”"}, "--keep-dirt=mojibake")

    def test_switches(self):
        self.assert_gives({"“itâ€™s” &ldquo;<b>": "\"it's\" \"<b>"},
                          "--straight-quotes", "--keep-dirt=tags")
        self.assertIn("mojibake", self.message("scrub", "--keep-dirt", "dust", status=2))

    def test_a_streamed_line_gives_the_same(self):
        before, after = (" é ".join((list(side) + CORRECT) * 2000)
                         for side in ([*DIRTY][:3], [*DIRTY.values()][:3]))
        self.assertTrue(self.output("scrub", stdin=before) == after + "\n")
