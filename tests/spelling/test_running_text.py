import json

import pytest

from strsim import InputError, WordList
from tests.support import FIXTURES


@pytest.fixture(scope="module")
def words():
    return WordList.read(FIXTURES / "words.txt")


def test_unknown_words_are_located(words):
    found = words.check("Teh order\r\n  will (recieve)\rzzqx", top=1)
    assert found.drop("chance").rows() == [(1, 1, "Teh", ["The"]), (2, 9, "recieve", ["receive"]), (3, 1, "zzqx", [])]


@pytest.mark.parametrize(
    "kept",
    [
        *("https://a.example/teh,teh", "teh@a.example", "teh_order", "tehOrder", "teh.txt", "teh2", "--teh", "teh()"),
        *("`teh teh`", "\n```\nteh\n```\n", "<a teh>", "Teh", "TEH", "\nTeh", "-teh", "York", "order's", "[the](teh)"),
    ],
)
def test_what_is_left_alone(words, kept):
    assert words.check(f"we thank {kept} for the order").is_empty()


def test_a_name_is_left_alone_at_the_start_of_a_sentence_too(words):
    assert words.fix("Parcell will order. We thank Parcell.") == "Parcell will order. We thank Parcell."


def test_only_confident_corrections_are_made(words):
    text = '"Teh  parcel"\tis **seperate**—we recieve-the orders,\r\nzzqx. \U0001f600'
    assert words.fix(text) == '"The  parcel"\tis **separate**—we receive-the orders,\r\nzzqx. \U0001f600'
    assert WordList(["bat", "bit"]).fix("bot") == "bot"


def test_words_that_a_list_may_lack_are_not_corrected():
    text = "unresistant protégé steppingstone chorionic"
    assert WordList(["resistant", "protege", "stepping", "stone", "chronic"]).fix(text) == text


def test_text_without_spaces():
    words = WordList(["我们", "计算", "编辑距离"])
    assert words.check("我们计算编辑距离。").is_empty()
    assert words.check("我们计算编缉距离。").drop("chance").rows() == [(1, 5, "编缉距离", ["编辑距离"])]


MARKED_UP = {
    "markdown": """---
title: seperate
---
# The Seperate Order

We `recieve` the [seperate](recieve "a recieve") *parcel* <b class="recieve">order</b> <code>the recieve</code>.

    recieve = 1

- the order

  ~~~
  recieve
  ~~~

<!--

recieve
-->
<pre>
recieve
</pre>

| the | seperate |
| --- | --- |
| $a recieve b$ | ![seperate](recieve.png) [the][recieve] |

[recieve]: https://a.example "the recieve"
""",
    "rst": """The Seperate Order
==================

We ``recieve`` the *seperate* :func:`recieve` `order <recieve>`_::

    the recieve

.. the recieve

.. code-block:: python
   :caption: recieve

   the recieve

.. function:: recieve(order)

   The seperate order.

   >>> the recieve

.. note:: The seperate order.
""",
    "html": """<h1>The Seperate Order</h1><p title="the recieve">seperate<br>seperate &amp; <b>r</b>ecieve
<!-- the recieve --><script>the recieve</script><pre>the <i>recieve</i></pre>seperate caf&eacute;recieve""",
    "latex": r"""\documentclass{recieve}\usepackage[recieve]{recieve}
\begin{document}
\section{The Seperate Order}\label{recieve} % the recieve
We \emph{seperate} $a recieve b$ the \cite[recieve]{recieve} \verb|the recieve| \own{recieve} seperate.
\begin{lstlisting}
the { recieve
\end{lstlisting}
\begin{itemize}[recieve]\item seperate\end{itemize}
\end{document}""",
}


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("markup", MARKED_UP)
def test_only_the_prose_of_markup_is_checked(words, markup, newline):
    text = MARKED_UP[markup].replace("\n", newline)
    found = words.check(text, markup=markup)
    assert found["word"].to_list() == ["Seperate", "seperate", "seperate", "seperate"]
    assert all(text.splitlines()[line - 1][column - 1 :].startswith(word) for line, column, word, *_ in found.rows())


def test_a_word_used_several_times_is_only_flagged(words):
    text = "we recieve the order; " * 3
    assert (words.check(text).height, words.fix(text)) == (3, text)


def test_title_case_and_likely_typos_with_a_capital_are_flagged(words):
    assert words.check("The Zqxvwk Order\n\nWe thank Zqxvwj for the Adress order.")["word"].to_list() == [
        "Zqxvwk",
        "Adress",
    ]


@pytest.mark.parametrize(
    ("typed", "listed"), [("neighbour", "neighbor"), ("organise", "organize"), ("namespace", "name space")]
)
def test_regional_spellings_and_compounds_are_only_flagged(typed, listed):
    assert WordList(["the", *listed.split()]).fix(f"the {typed}") == f"the {typed}"


def test_words_joined_by_a_slash_are_flagged_but_may_be_a_path(words):
    text = "we order/recieve the /recieve/order and order/recieve.txt"
    assert (words.check(text)["column"].to_list(), words.fix(text)) == ([10], text)


def test_the_text_of_a_role(words):
    text = "The :ref:`seperate order <recieve>` and :term:`adress`, :ref:`recieve` :func:`the <recieve>` teh."
    assert words.check(text, markup="rst")["word"].to_list() == ["seperate", "adress", "teh"]


@pytest.mark.parametrize("indent", [None, 1])
@pytest.mark.parametrize("as_lines", [True, False])
def test_a_notebook(words, indent, as_lines):
    def notebook(prose):
        source = prose.splitlines(keepends=True) if as_lines else prose
        cells = [{"source": source, "cell_type": "markdown"}, {"cell_type": "code", "source": ["the seperate"]}]
        return json.dumps({"cells": cells, "metadata": {"source": "the seperate"}}, indent=indent)

    prose = '# The order 😀\n\nWe\nrecieve "the" `adress` café for the\nthe order.\n\n```\nadress\n```'
    fixed = prose.replace("recieve", "receive").replace("\nthe order", "\norder")
    assert words.fix(notebook(prose), markup="notebook") == notebook(fixed)
    with pytest.raises(InputError, match="Jupyter"):
        words.check(notebook(prose)[:-1], markup="notebook")


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("language", "code"),
    [
        (
            "python",
            'def f(adress):\n    """We recieve the adress.\n\n    >>> teh\n    """\n    f("teh")  # seperate',
        ),
        ("c", '#include <teh>\n/* We recieve\n * the adress. */\nint adress = f("teh"); // the seperate order\n'),
    ],
)
def test_comments_and_docstrings(words, language, code, newline):
    code = code.replace("\n", newline)
    assert words.check(code, markup=language, strict=False)["word"].to_list() == ["recieve", "seperate"]
    assert words.fix(code, markup=language) == code.replace("recieve", "receive").replace("seperate", "separate")
