import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="fork is the default only on Linux")

SCRIPT = """
import os, pickle, signal, sys, warnings
import polars as pl
import strsim

warnings.simplefilter("ignore")  # Python warns of any fork beside threads
values = ["Oak Farm", "Oak Farms", "Elm Mill"] * 3
texts = dict.fromkeys("ab", " ".join(f"word{n}" for n in range(40)))
exec(sys.argv[1])
for call in sys.argv[2:]:
    if not (child := os.fork()):
        signal.alarm(60)
        try:
            eval(call)
            print("works", flush=True)
        except strsim.StrsimError as error:
            print("refused" if "spawn" in str(error) else error, flush=True)
        os._exit(0)
    if os.waitpid(child, 0)[1]:
        print("hangs or fails:", call, flush=True)
"""
FIRST_CALLS = """
result, frame, words = strsim.dedupe(values), pl.DataFrame({"name": values}), strsim.WordList(["receive", "it"])
lookup, documents = strsim.Lookup(values), strsim.compare_documents(texts)
catalogue, pickled = strsim.WordList([f"Oak Farm {n}" for n in range(50)]), pickle.dumps(lookup)
catalogue.suggest("oak"), words.suggest("recieve"), lookup.save("lookup.zip")
strsim.write_table(frame, "t.csv"), strsim.pairs(values)
"""
CALLS = [
    *(f"strsim.{job}(values)" for job in ("dedupe", "pairs", "matrix", "normalize", "Lookup", "WordList")),
    *(f"strsim.{job}(values, values)" for job in ("join", "rowwise")),
    *(f"strsim.{job}('oak', values)" for job in ("best_match", "best_matches")),
    "strsim.dedupe(frame)",
    "strsim.normalize('Oak')",
    "strsim.compare_documents(texts)",
    "strsim.read_table('t.csv')",
    "strsim.write_table(frame, 'u.csv')",
    "strsim.write_report(result, 'r.html')",
    "strsim.write_report(documents, 'r.html')",
    "strsim.write_review(result, 'r.csv')",
    "strsim.Lookup.load('lookup.zip')",
    "result.mapping",
    "result.dropped",
    "lookup.match('oak farm')",
    "lookup.complete('oa')",
    "pickle.loads(pickled).match('oak farm')",
    "words.suggest('Reçieve 北京')",
    "catalogue.suggest('Ök Farm 7')",
    "'it' in words",
    "lookup.match_many(values)",
    "lookup.add(['Ash'])",
    "lookup.save('other.zip')",
    "words.suggest('recieve')",
    "words.suggest_many(['recieve'])",
    "words.add(['oak'])",
    "words.check('I recieve it')",
    "words.fix('I recieve it')",
]


def outcomes(first, *calls):
    return subprocess.check_output([sys.executable, "-c", SCRIPT, first, *calls], text=True).splitlines()


def test_after_a_first_call_a_forked_process_works_or_names_spawn(save):
    found = outcomes(FIRST_CALLS, "strsim.ratio('a', 'b')", *CALLS)
    assert (found[0], len(found)) == ("works", len(CALLS) + 1)
    assert set(found) == {"works", "refused"}


def test_a_process_forked_before_any_call_works():
    assert outcomes("strsim.dedupe", "strsim.dedupe(values)") == ["works"]
