"""Batches that wait together are searched together."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import strsim
from strsim.service.batching import Batcher

TABLE = {"name": ["Oak Farm", "Elm Mill", "Ash Yard"], "owed": [1, 2, 3]}


@pytest.mark.parametrize("owed", ["3", "many"])
def test_each_client_gets_its_own_answers_and_only_its_own_fault(owed):
    searches, lookup = [], strsim.Lookup(TABLE, "name", measure="ratio", within={"owed": 1})
    batcher = Batcher(lambda columns: searches.append(columns) or lookup)
    batches = [[{"name": "Elm Mil"}, {"name": "zzz"}], [{"name": "Ash Yard", "owed": owed}], [{"name": "Oak Farm"}]]
    with ThreadPoolExecutor(3) as clients, batcher._searching:
        pending = [clients.submit(batcher.candidates, batch, ("name",), 1) for batch in batches]
        while len(batcher._waiting) < 3:
            time.sleep(0.001)
    for batch, future in zip(batches, pending, strict=True):
        if batch[0].get("owed") == "many":
            assert isinstance(future.exception(), strsim.InputError)
        else:
            assert future.result() == lookup.candidates(batch, top=1)
    assert (len(searches) == 1) == (owed == "3")
