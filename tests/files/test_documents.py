import io
import os
import zipfile

import docx
import pytest
from odf.opendocument import OpenDocumentText
from odf.text import Note, NoteBody, NoteCitation, P, Span
from reportlab.pdfgen.canvas import Canvas

from strsim import InputError, limits, read_documents


def pdf(*pages, **options):
    canvas = Canvas(file := io.BytesIO(), **options)
    for lines in pages:
        for place, line in enumerate(lines):
            canvas.drawString(50, 700 - 14 * place, line)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def zipped(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def test_each_format(save):
    save("in/a.md", "Café one two".encode("utf-16"))
    save("in/b.html", "<title>x</title><style>p{}</style><p>Caf&eacute; <b>o</b>ne</p><p>two<script>x</script>")
    save("in/deep/c.pdf", pdf(["Café o-", "ne"], [], ["two"]))
    word = docx.Document()
    word.add_paragraph("Ca").add_run("fé")
    cells = word.add_table(1, 2).rows[0].cells
    cells[0].merge(cells[1]).text = "one"
    word.add_paragraph("two")
    word.save("in/d.docx")
    writer, paragraph = OpenDocumentText(), P(text="Café ")
    paragraph.addElement(Span(text="one"))
    paragraph.addText(" two")
    writer.text.addElement(paragraph)
    writer.save("in/e.odt")
    found = read_documents("in")
    assert [text.split() for text in found.values()] == [["Café", "one", "two"]] * 5
    assert "no text on 1 of its 3 pages" in found.remarks[os.path.join("in", "deep", "c.pdf")]


def test_word_line_breaks_hidden_text_and_embedded_pages(save):
    body = """<w:p><w:r><w:t>one</w:t><w:cr/><w:t>two</w:t></w:r><w:r><w:rPr><w:vanish/></w:rPr><w:t>x y</w:t></w:r>
    <w:r><w:rPr><w:rStyle w:val="Secret"/></w:rPr><w:t>z</w:t></w:r>
    <w:r><w:rPr><w:vanish w:val="0"/></w:rPr><w:t> three</w:t></w:r></w:p>
    <w:altChunk r:id="a"/><w:altChunk r:id="b"/>"""
    parts = {
        "word/document.xml": f'<w:document xmlns:w="w" xmlns:r="r">{body}</w:document>',
        "word/styles.xml": '<styles xmlns="w"><style styleId="Secret"><rPr><vanish/></rPr></style></styles>',
        "word/_rels/document.xml.rels": '<all><one Id="a" Target="/word/a.mht"/><one Id="b" Target="b.rtf"/></all>',
        "word/a.mht": "Content-Type: text/html\nContent-Transfer-Encoding: quoted-printable\n\n<p>fo=\nur</p>",
        "word/b.rtf": "{}",
    }
    found = read_documents(save("a.docx", zipped(parts)))
    assert found["a.docx"].split() == ["one", "two", "three", "four"]
    assert "3 words of hidden text" in found.remarks["a.docx"]
    assert "b.rtf is left out" in found.remarks["a.docx"]


def test_an_odt_note_comes_after_the_text(save):
    writer, paragraph, note, body = OpenDocumentText(), P(text="one"), Note(noteclass="footnote"), NoteBody()
    body.addElement(P(text="three"))
    note.addElement(NoteCitation(text="1"))
    note.addElement(body)
    paragraph.addElement(note)
    paragraph.addText(" two")
    writer.text.addElement(paragraph)
    writer.save("a.odt")
    assert read_documents("a.odt")["a.odt"].split() == ["one", "two", "three"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.pdf", pdf(["text"], encrypt="secret"), "password"),
        ("a.pdf", pdf([]), "scan"),
        ("a.pdf", pdf(["text"])[:200], "damaged"),
        ("a.docx", b"PK\x03\x04", "damaged"),
        ("a.docx", b"\xd0\xcf\x11\xe0", "locked"),
        ("a.zip", b"PK\x03\x04", "damaged"),
        ("a.png", b"\x89PNG\r\n\x1a\n" + bytes(500), "binary"),
        ("a.txt", b"", "no text"),
        ("a.txt", b"word " * 3000, "limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_is_noted_and_the_rest_go_on(save, monkeypatch, name, content, cause):
    monkeypatch.setattr(limits, "LONGEST_DOCUMENT", 10_000)
    found = read_documents(save(name, content), save("b.txt", "fine"))
    assert found == {"b.txt": "fine"}
    assert cause in found.skipped[name]


def test_a_zip_is_read_without_writing_anything(save):
    members = {"../out.txt": "one", "__MACOSX/._a.txt": "junk", "inner.zip": zipped({"b.txt": "two"})}
    found = read_documents(save("here/all.zip", zipped(members)))
    assert found == {"here/all.zip/../out.txt": "one", "here/all.zip/inner.zip/b.txt": "two"}
    assert (len(found.hidden), os.listdir(), os.listdir("here")) == (1, ["here"], ["all.zip"])


def test_a_zip_that_unpacks_past_the_limit(save, monkeypatch):
    monkeypatch.setattr(limits, "FREE_BYTES", 1000)
    assert "limit" in read_documents(save("a.zip", zipped({"a.txt": "a" * 1_000_000}))).skipped["a.zip/a.txt"]


def test_a_folder_that_links_to_itself_and_a_missing_path(save):
    save("in/a.txt", "one")
    os.symlink(".", "in/loop")
    assert len(read_documents("in", "in")) == 1
    with pytest.raises(InputError, match="no such file"):
        read_documents("out")
