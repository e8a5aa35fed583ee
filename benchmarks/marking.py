"""How quickly the marking app starts, moves on and saves, in a class of 1,000.

python benchmarks/marking.py [GRADED]   (needs playwright and Chromium)

GRADED is the output of grading the Knight's Tour samples, which are graded first without it. Their
results are stored again under 1,000 ids, and everyone but the last 50 gets four decisions.
"""

import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from itertools import cycle
from pathlib import Path

from msgspec.structs import replace
from playwright.sync_api import Page, sync_playwright

from grader.grading.reporting import last_graded, report_class
from grader.grading.store import Store
from grader.submission import Student

ROOT = Path(__file__).parents[1]
GRADER = [sys.executable, "-m", "grader"]
STUDENTS, UNMARKED, ROUNDS = 1000, 50, 40
# From the key to the frame after the answer is drawn.
TIMED_KEY = """key => new Promise(resolve => {
  const started = performance.now();
  new MutationObserver((_, observer) => {
    if (document.body.ariaBusy === "true") return;
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - started)));
  }).observe(document.body, {attributeFilter: ["aria-busy"]});
  document.body.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}));
})"""


def enlarge(graded: Path, output: Path) -> None:
    small, store = Store(graded), Store(output)
    grading, judged = last_graded(small)
    samples = [one for one in map(small.judged_result, judged) if one.unmarked]
    ids = [f"s{number:04}" for number in range(STUDENTS)]
    with store.locked():
        records = {
            id: store.save_judged(
                replace(sample, id=id, declaration=None), f"{grading.conditions}:{id}"
            )
            for id, sample in zip(ids, cycle(samples))
        }
        rows = ["id,action,criterion,points,reason,file,line"]
        for id in ids[:-UNMARKED]:
            rows += [f"{id},mark,answers,12,,,", f"{id},apply,no-reason,,,questions.txt,10"]
            rows += [f"{id},deduct,,1,About line {n} of {id},square.py,{n}" for n in (12, 20)]
        (output / "review.csv").write_text("\n".join(rows), "utf-8")
        keys = {id: one.key for id, one in records.items()}
        report_class(
            store, replace(grading, students=[Student(id, id) for id in ids], keys=keys), records
        )


def measure(page: Page, output: Path) -> None:
    started = time.monotonic()
    command = [*GRADER, "mark", str(output), "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = re.findall(r"http\S+", server.stdout.readline())[0]
            print(f"address printed   {time.monotonic() - started:.2f} s")
            page.goto(address)
            page.wait_for_selector("body[aria-busy=false]")
            print(f"first student     {time.monotonic() - started:.2f} s")
            times = {"saving an item": [], "saving a mark": [], "moving on": []}
            for _ in range(ROUNDS):
                for name, key in zip(times, ("1", "f", "Enter"), strict=True):
                    times[name].append(page.evaluate(TIMED_KEY, key))
            assert page.inner_text("#progress").startswith(f" {STUDENTS - UNMARKED + ROUNDS} of")
            for name, taken in times.items():
                slow = statistics.quantiles(taken, n=20)[-1]
                print(
                    f"{name:17} median {statistics.median(taken):.0f} ms, 95% under {slow:.0f} ms"
                )
            started = time.monotonic()
            while not page.request.get(f"{address}status").json()["current"]:
                time.sleep(0.1)
            print(f"pages follow      {time.monotonic() - started:.1f} s after the last save")
        finally:
            server.terminate()


def main() -> None:
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        graded = Path(sys.argv[1] if sys.argv[1:] else Path(name, "samples"))
        if not sys.argv[1:]:
            samples = ROOT / "submissions/knights_tour"
            command = [*GRADER, "grade", "knights_tour", samples, "-o", graded]
            subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        subprocess.run([*GRADER, "report", graded], check=True, stdout=subprocess.DEVNULL)
        enlarge(graded, Path(name, "class"))
        chromium = shutil.which("chromium-headless-shell") or shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=chromium)
        measure(browser.new_page(viewport={"width": 1500, "height": 900}), Path(name, "class"))


if __name__ == "__main__":
    main()
