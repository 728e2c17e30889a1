"""The time of an answer in `strsim review`, in Chromium, beside that of working the result out again."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

from benchmarks import workload
from benchmarks.timing import STRSIM

ANSWERS, PAUSE_MILLISECONDS = 40, 400
# Milliseconds from a key until the next question has been painted, until the answer is on the disk, and, if asked
# for, until the result follows it.
TIME_AN_ANSWER = """async (waits) => {
  const until = async (isDone) => { while (!isDone()) await new Promise((resolve) => setTimeout(resolve, 2)); };
  const before = question, started = performance.now(), time = (work) => work.then(() => performance.now() - started);
  const key = before.others[0].chosen ? "y" : "n";
  document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  if (!question || question === before) throw new Error("no next question was shown");
  const painted = new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  const learnt = until(() => !waits || (!unsaved.length && !data.isLearning));
  return Promise.all([painted, until(() => !unsaved.length), learnt].map(time));
}"""


def main(rows=50_000):
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch, sync_playwright() as playwright:
        command = (*STRSIM, "review", workload.write("people", rows, Path(scratch)), "--id", "id", "--no-browser", "-q")
        # Playwright would start the browser in a session of its own, which Linux schedules apart from the server.
        chromium = (
            "chromium",
            "--headless",
            "--no-sandbox",
            "--remote-debugging-port=0",
            "--disable-background-networking",
        )
        with (
            subprocess.Popen(command, cwd=scratch, stdout=subprocess.PIPE, text=True) as server,
            subprocess.Popen((*chromium, f"--user-data-dir={scratch}/profile"), stderr=subprocess.DEVNULL) as browser,
        ):
            try:
                address = server.stdout.readline().strip()
                while not (started := Path(scratch, "profile/DevToolsActivePort")).exists() and browser.poll() is None:
                    time.sleep(0.1)
                port = started.read_text().split()[0]
                page = playwright.chromium.connect_over_cdp(f"http://127.0.0.1:{port}").new_page()
                page.goto(address)
                page.locator("#question .group").wait_for()
                learning = min(page.evaluate(TIME_AN_ANSWER, True)[2] for _ in range(3))
                times = []
                for _ in range(ANSWERS):
                    page.wait_for_timeout(PAUSE_MILLISECONDS)
                    times.append(page.evaluate(TIME_AN_ANSWER, False))
            finally:
                server.terminate()
                browser.terminate()
    print(f"{rows:,} rows, {ANSWERS} answers while learning goes on. The result follows one in {learning:.0f} ms")
    for name, own in zip(("next question", "saved"), zip(*times, strict=True), strict=False):
        print(f"{name:14} median {median(own):4.0f} ms  slowest {max(own):4.0f} ms  {learning / median(own):.0f}x")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
