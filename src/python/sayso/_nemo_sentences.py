"""Splitting sentences where NeMo does, faults included, for sayso.compat."""
import re

_LONG_CHARS = 1000
_FEW_WORDS = 2

# The small letters and the capitals that it knows beside a to z, by language.
_MORE_LETTERS = {"ru": ("\u0430-\u04ff", "\u0410-\u042f")}


def _at_stops(text: str, small: str, capital: str) -> list[str]:
    """A full stop ends no sentence after "e.g", an initial or any word with a capital."""
    abbreviations = {found.end() for found in re.finditer(rf"[{capital}][{small}]*\.", text)}
    sentences = []
    start = 0
    for gap in re.finditer(r"(?:(?<=[.?!])|(?<=\.”)|(?<=\?”!”))(?<!\w\.\w.)\s(?![0-9]+[a-z]*\.)",
                           text):
        if gap.start() not in abbreviations:
            sentences.append(text[start:gap.start()])
            start = gap.end()
    return [*sentences, text[start:]]


def _at_symbol(sentence: str, symbol: str) -> list[str]:
    if len(sentence) < _LONG_CHARS:
        return [sentence]
    *firsts, last = sentence.split(symbol if symbol == " " else f"{symbol} ")
    pieces: list[str] = []
    n_words = 0
    for piece in (*(f"{first}{symbol}".strip() for first in firsts), last):
        if "," in symbol and pieces and min(n_words, len(piece.split())) <= _FEW_WORDS:
            pieces[-1] += f" {piece}"
        else:
            pieces.append(piece)
            n_words = 0
        n_words += len(piece.split())
    return pieces


def split(text: str, lang: str, more_symbols: str) -> list[str]:
    more_small, more_capital = _MORE_LETTERS.get(lang, ("", ""))
    small = f"a-z{more_small}"
    text = re.sub(" +", " ", re.sub(r"""([.?!])(["'])""", r"\2\1 ", text))
    for spaced in dict.fromkeys(re.findall(rf"[{small}]\. [{small}]\.", text)):
        text = text.replace(spaced, spaced.replace(" ", ""))
    sentences = _at_stops(text, small, f"A-Z{more_capital}")
    if not more_symbols:
        return sentences
    for symbol in filter(None, more_symbols.split("|")):
        sentences = [piece for sentence in sentences for piece in _at_symbol(sentence, symbol)]
    return [sentence.strip() for sentence in sentences if sentence.strip()]
