import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import strsim

EXPORT = """<meta charset="windows-1252"><style>td { mso-number-format: "\\@" } /* <td>x</td> */</style>
<table><tr><td>Supplier report</td></tr></table>
<TABLE border=1><thead><tr><th>name<th>code<th>town</thead>
<tr><td><a href="#">Café</a> &amp;
   <b>Bar</b><td>007<td rowspan="2">Harlow<br>Essex
<tr><td>Elm Mill<script>track()</script></td><td>&nbsp;</td></tr>
<tr><td colspan=2>Oak Farm</td><td>Ely</td></tr></TABLE>"""


def test_an_export_named_xls_reads_as_a_browser_shows_it(save):
    save("t.xls", EXPORT.encode("cp1252"))
    table = strsim.read_table("t.xls")
    assert table.columns == ["name", "code", "town"]
    assert table.rows() == [("Café & Bar", "007", "Harlow\nEssex"), ("Elm Mill", "", ""), ("Oak Farm", "", "Ely")]
    assert strsim.read_table("t.xls", sheet=1).columns == ["Supplier report"]


def test_a_table_inside_one_for_layout(save):
    rows = "<tr><td rowspan=2>Oak</td><td>1</td></tr><tr><td>2</td></tr>"
    save("t.xls", f"<html><table><tr><td>Menu<td><table><tr><th>name<th>code</tr>{rows}</table></table>")
    assert strsim.read_table("t.xls").rows() == [("Oak", "1"), ("", "2")]


@given(cells=st.lists(st.text("ab<>&\"'é0;#", max_size=6), min_size=1, max_size=5))
def test_what_pandas_writes_reads_back(cells, save):
    save("t.html", pd.DataFrame({"key": "row", "cell": cells}).to_html(index=False))
    assert strsim.read_table("t.html", encoding="utf-8")["cell"].to_list() == cells


def test_spans_cannot_make_a_table_past_the_limits(save):
    with pytest.raises(strsim.LimitError):
        strsim.read_table(save("t.xls", "<table><tr>" + "<td colspan=99999>a" * 100))
