# SPDX-License-Identifier: LGPL-2.1-or-later
"""Opens a report in Chromium, and prints what the browser has made of it.

The report allows no script, so a second page holds it in a frame and looks at it.
"""

import html
import re
import subprocess
import sys
import tempfile
from pathlib import Path

PAGE = """<!DOCTYPE html><meta charset="utf-8"><pre id="seen"></pre>
<iframe src="%s" width="700" height="900"></iframe>
<script>
onload = async () => {
  const page = frames[0].document;
  const all = (selector) => [...page.querySelectorAll(selector)];
  const texts = (selector) => all(selector).map((e) => e.textContent).join("|");
  const decoded = await Promise.all(all("image").map((image) => new Promise((say) =>
    Object.assign(new Image(), {
      onload: () => say(image.getBoundingClientRect().width > 100),
      onerror: () => say(false),
      src: image.getAttribute("href"),
    }))));
  const outside = "img, script, link, iframe, [src], [href]:not([href^='data:'], [href^='#'])";
  seen.textContent = [
    `heading: ${texts("h1")}`,
    `command: ${texts("#command")}`,
    `sections: ${texts("h2")}`,
    `captions: ${texts("figcaption")}`,
    `pictures that decode: ${decoded.filter(Boolean).length} of ${decoded.length}`,
    `lines in charts: ${all(".line").filter((line) => line.getTotalLength() > 100).length}`,
    `things from outside: ${all(outside).length}`,
    `is wider than its window: ${page.documentElement.scrollWidth > 700}`,
  ].join("\\n");
};
</script>"""

with tempfile.TemporaryDirectory() as folder:
    holder = Path(folder, "holder.html")
    holder.write_text(PAGE % Path(sys.argv[1]).resolve().as_uri())
    # The sandbox needs rights that containers seldom give, and no page here is a stranger's.
    options = "--headless --no-sandbox --disable-gpu --disable-dev-shm-usage --disable-background-networking --allow-file-access-from-files --virtual-time-budget=10000 --dump-dom"
    command = [
        "chromium",
        *options.split(),
        f"--user-data-dir={folder}",
        holder.as_uri(),
    ]
    page = subprocess.run(command, capture_output=True, text=True, check=True).stdout
print(html.unescape(re.search('<pre id="seen">(.*?)</pre>', page, re.DOTALL)[1]))
