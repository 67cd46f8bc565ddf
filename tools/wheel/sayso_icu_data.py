"""The part of ICU's data that the library reads: a fifth of the whole, most of which is CLDR's."""
from __future__ import annotations

import re
import struct

# Encodings, words' boundaries, characters' names and properties, and a language's likely script.
NEEDED = re.compile(rb"/([^/]*\.(cnv|icu)|nfkc\.nrm|brkitr/(word\.brk|.*\.(dict|res))|"
                    rb"(langInfo|metadata|keyTypeData|icuver)\.res)$")
# Large tables of encodings that only mainframes, X11 and old Unix used for East Asian text.
RARE = re.compile(rb"/(euc-tw|cns-|jisx-212|iso-ir-165|icu-internal-|"
                  rb"ibm-(93\d|949|954|964|1364|1371|1388|139\d|547\d|16684|33722)_)")
HEADER = re.compile(rb"..\xDA\x27.{8}CmnD", re.S)
ALIGN = 16


def _padded(content: bytes) -> bytes:
    return content + bytes(-len(content) % ALIGN)


def trimmed(library: bytes) -> tuple[str, bytes]:
    """The name and the new contents of the archive in ICU's library of data.

    After a header, an archive has a count, and for each item the places of its name and its bytes.
    """
    found = HEADER.search(library)
    if not found:
        raise ValueError("ICU's library of data holds no archive")
    header = library[found.start():][:int.from_bytes(found[0][:2], "little")]
    body = library[found.start() + len(header):]
    n_items, = struct.unpack_from("<I", body)
    places = list(struct.iter_unpack("<II", body[4:4 + 8 * n_items]))
    # The last item, whose end is not written anywhere, is a locale.
    items = {name: _padded(body[start:end]) for (at, start), (_, end) in zip(places, places[1:])
             for name in [body[at:body.index(0, at)]]
             if NEEDED.match(name, name.index(b"/")) and not RARE.search(name)}
    name_at = 4 + 8 * len(items)
    names = b"".join(name + b"\0" for name in items)
    table = struct.pack("<I", len(items))
    item_at = len(_padded(bytes(name_at) + names))
    for name, content in items.items():
        table += struct.pack("<II", name_at, item_at)
        name_at += len(name) + 1
        item_at += len(content)
    archive = names[:names.index(b"/")].decode()
    return archive, header + _padded(table + names) + b"".join(items.values())
