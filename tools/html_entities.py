#!/usr/bin/env python3
"""Print data/html-entities.def, from Python's copy of the HTML standard's table."""
from html.entities import html5

print("""/* HTML's named character references: a name and its one or two code points, in byte order.
 * From the HTML Living Standard, section 13.5 (WHATWG, CC BY 4.0), by tools/html_entities.py. */
""")
for name in sorted(name[:-1] for name in html5 if name.endswith(";")):
    first, second = [*map(ord, html5[name + ";"]), 0][:2]
    print(f'ENTITY("{name}", {first:#x}, {second and hex(second)})')
