import datetime
import io
import sys
import unicodedata
import zipfile
from pathlib import Path

import openpyxl
import pytest
from random_minutiae import scatter

from thenar import Gallery, Template, ThenarError
from thenar.formats.labels import label_files, read_labels


@pytest.fixture
def read(tmp_path):
    def identities(text):
        (tmp_path / "labels.csv").write_bytes(text.encode())
        return [sample.identity for sample in read_labels(tmp_path / "labels.csv")]

    return identities


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ('path,identity\na.png,ann\nb.png,"bob\nc.png,cy\nd.png,di\n', 3),
        ('path,identity\r\na.png,"ann\r\nb.png,"bob"\r\nc.png,cy\r\n', 2),
        ('path,identity\na.png,ann\nb.png,"bob', 3),
        ('path;identity;note\na.png;ann;"smudged\nb.png;bob;\n', 2),
        ('path,identity,note\na.png,ann,dry\nb.png,bob,"\nc.png,cy,"\n', 3),  # ditto marks
    ],
)
def test_an_unclosed_quote_is_refused_with_its_line(read, text, line):
    with pytest.raises(ThenarError, match=f"line {line} opens a quote"):
        read(text)


def test_sound_quotes_are_read(read):
    text = 'path,identity,note\na.png,"Lee, Ann" ,"dry,\nand faint, too"\nb.png,"Bob ""B"" Ray",5" wide'
    assert read(text) == ["Lee, Ann", 'Bob "B" Ray']


@pytest.mark.parametrize("column", ["side", "Hand", "L/R", "hand_side"])
@pytest.mark.parametrize(
    "sides", [("LH", "RH"), ("Left hand", "Right hand"), ("left.", "right."), ("L.H.", "r_palm"), ("(L)", "RightHand")]
)
def test_two_hands_are_two_identities(read, column, sides):
    assert read("path,identity,{}\na.png,ann,{}\nb.png,ann,{}".format(column, *sides)) == ["ann_l", "ann_r"]


@pytest.mark.parametrize("side", ["0", "links", "both", "L/R", ""])
def test_a_doubtful_side_is_refused(read, side):
    with pytest.raises(ThenarError, match=r"lines? (2 and )?3 gives"):
        read(f"path,identity,side\na.png,ann,left\nb.png,ann,{side}")


@pytest.mark.parametrize("header", ["id,path,subject", "label,path,Subject ID", "ID,file,person", "id,path,name"])
def test_two_columns_that_could_be_the_identity_are_refused(read, header):
    with pytest.raises(ThenarError, match=r"ambiguous.*rename the right one to identity"):
        read(f"{header}\n1,a.png,ann\n2,b.png,ann\n3,c.png,bob")


def test_columns_that_leave_no_doubt_are_read(read):
    assert read("id,path,identity\n1,a.png,ann\n2,b.png,ann") == ["ann", "ann"]
    assert read("id,path,subject\n7,a.png,7\n8,b.png,8") == ["7", "8"]
    assert read("id,path,name\n7,a.png,ann\n7,b.png,ann") == ["7", "7"]


@pytest.mark.parametrize("identity", ["N/A", "#N/A", "NULL", "?", "1.23457E+11", "7", "007.0", '"a\nb"'])
def test_a_lost_or_respelt_identity_is_refused(read, identity):
    with pytest.raises(ThenarError, match=r"lines? (2 and )?[34] ha|line 3 lacks"):
        read(f"path,identity\na.png,007\nb.png,{identity}")


def test_look_alike_spellings_are_one_person(read):
    spellings = ["José Li", unicodedata.normalize("NFD", "José Li"), "José\u00a0 Li\u200b"]
    assert read("path,identity\n" + "\n".join(f"{n}.png,{name}" for n, name in enumerate(spellings))) == ["José Li"] * 3


@pytest.fixture
def prints(run):
    for seed, name in enumerate(["ann/left/1", "ann/left/2", "bob/left/1"]):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Template.from_minutiae(scatter(seed, 60)).save(f"{name}.thenar")
    Path("all.csv").write_text("path,identity\nann/left/1.thenar,a1\nann/left/2.thenar,a2\nbob/left/1.thenar,b1\n")


@pytest.mark.parametrize(
    ("inputs", "identities"),
    [
        (["ann/left/2.thenar"], ["a2"]),
        (["ann"], ["a1", "a2"]),
        (["bob", "bob/../ann/left/1.thenar"], ["a1", "b1"]),
        (["."], ["a1", "a2", "b1"]),
    ],
)
def test_only_what_was_named_is_enrolled(run, prints, inputs, identities):
    assert run("enroll", "g.db", *inputs, "--labels", "all.csv").status == 0
    assert sorted(row.identity for row in Gallery("g.db").prints()) == identities


@pytest.mark.parametrize("name", ["cy", "cy/1.thenar"])
def test_a_named_input_without_a_row_is_refused(run, prints, name):
    Path("cy").mkdir()
    Template.from_minutiae(scatter(9, 60)).save("cy/1.thenar")
    assert f"no row is for {name}" in run("enroll", "g.db", name, "--labels", "all.csv").err
    assert not Path("g.db").exists()


def test_a_path_that_could_mean_two_files_is_refused(prints):
    Path("short.csv").write_text("path,identity\nleft/1.thenar,ann\n")
    for inputs in (["ann", "bob"], ["ann/left/1.thenar", "bob/left/1.thenar"]):
        with pytest.raises(ThenarError, match="line 2 could mean"):
            label_files(list(map(Path, inputs)), "short.csv")
        assert [sample.path for sample in label_files([Path(inputs[0])], "short.csv")] == [Path("ann/left/1.thenar")]


@pytest.mark.parametrize("inputs", [["."], ["ann", "bob"], ["ann/left", "bob/left"]])
def test_folders_named_left_are_not_one_person(prints, inputs):
    samples = label_files(list(map(Path, inputs)), "folder")
    assert [sample.identity for sample in samples] == ["ann/left", "ann/left", "bob/left"]


def touch(*names):
    for name in names:
        Path(name).parent.mkdir(parents=True)
        Path(name).write_bytes(Template.from_minutiae([(10, 10, 0)]).to_bytes())


@pytest.mark.parametrize("side", ["Left hand", "left_palm", "L."])
def test_a_folder_is_a_side_in_any_spelling(tmp_path, monkeypatch, side):
    monkeypatch.chdir(tmp_path)
    touch(f"ann/{side}/1.thenar", f"bob/{side}/1.thenar")
    samples = label_files([Path("ann"), Path("bob")], "folder")
    assert [(sample.identity, sample.side) for sample in samples] == [(f"ann/{side}", "left"), (f"bob/{side}", "left")]


def test_named_folders_that_share_a_name_are_not_taken_for_one_person(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    touch("ann/inked/1.thenar", "bob/inked/2.thenar")
    for inputs in (["ann/inked", "bob/inked"], ["ann/inked/1.thenar", "bob/inked/2.thenar"]):
        with pytest.raises(ThenarError, match="one person or two"):
            label_files(list(map(Path, inputs)), "folder")
    assert [sample.identity for sample in label_files([Path()], "folder")] == ["ann/inked", "bob/inked"]


@pytest.fixture
def enrolled(run):
    """Enrols a print for each row of a labels file, and gives what was stored or else the refusal."""

    def enrol(labels, count=1):
        for number in range(count):
            Template.from_minutiae(scatter(number, 60)).save(f"{number}.thenar")
        done = run("enroll", "g.db", labels, "--labels", labels)
        if done.status:
            return done.err
        with Gallery("g.db") as gallery:
            return [gallery.stored(row.print) for row in gallery.prints()]

    return enrol


@pytest.mark.parametrize(
    ("cells", "position"), [("L,index", 7), (",02", 2), ("right,Right Lower Palm", 25), ("both,15", 15), ("N/A,?", 0)]
)
def test_a_position_is_read_as_people_write_it(enrolled, cells, position):
    Path("a.csv").write_text(f"path,identity,hand,position\n0.thenar,ann,{cells}")
    assert [(one.identity, one.template.position) for one in enrolled("a.csv")] == [("ann", position)]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("left,2,", "line 2: the hand is left, but the position is the right index"),
        (",manager,", "line 2: 'manager' is no position"),
        (',,"1,000"', "line 2: '1,000' is no plain resolution"),
        (",,1.000", "line 2: '1.000' is no plain resolution"),
        (",,5", "line 2: a resolution of 5.0 ppi is not possible"),
        (",2,\n0.thenar,ann,,3,", "lines 2 and 3 disagree"),
    ],
)
def test_a_doubtful_position_or_resolution_is_refused_with_its_line(enrolled, rows, cause):
    Path("a.csv").write_text(f"path,identity,hand,position,ppi\n0.thenar,ann,{rows}")
    assert cause in enrolled("a.csv")


def test_a_column_with_no_title_of_its_own_is_a_fact_too(enrolled):
    Path("a.csv").write_text(",path,identity,Note,Note,session\n0,0.thenar,ann,dry,faint,2")
    assert enrolled("a.csv")[0].facts.meta == {"column 1": "0", "Note": "dry", "column 5": "faint", "session": "2"}


def workbook(*identities):
    """With a sheet of notes first, and a title above the header. An identity is a value and its format."""
    book = openpyxl.Workbook()
    book.active.append(["Notes on the study"])
    sheet = book.create_sheet("People")
    for row in (["Intake"], [], ["File", "Identity", "position", "born"]):
        sheet.append(row)
    for number, (value, shown_as) in enumerate(identities):
        sheet.append([f"{number}.thenar", value, 2.0, datetime.datetime(1980, 2, 1)])
        sheet.cell(sheet.max_row, 2).number_format = shown_as
    return book


def test_a_workbook_gives_what_its_cells_show(enrolled):
    shown = {
        (7, "General"): "7",
        (8, "000"): "008",
        ("009", "@"): "009",
        (1234, "000"): "1234",
        (12, '"A-"0000'): "A-0012",
        (12345678, "000\\-00\\-0000"): "012-34-5678",
        (1.1, "0.00"): "1.10",
        (123456789012345, "General"): "123456789012345",
        ('Lee, "Zoë"', "General"): 'Lee, "Zoë"',
    }
    workbook(*shown).save("a.xlsx")
    prints = enrolled("a.xlsx", len(shown))
    assert [one.identity for one in prints] == list(shown.values())
    assert (prints[0].template.position, prints[0].facts.meta) == (2, {"born": "1980-02-01"})


def test_a_merged_cell_serves_each_of_its_rows(enrolled):
    book = workbook(("ann", "@"), (None, "@"), ("bo", "@"))
    book["People"].merge_cells("B4:B5")
    book["People"].merge_cells("C4:C6")
    book.save("a.xlsx")
    assert [(one.identity, one.template.position) for one in enrolled("a.xlsx", 3)] == [
        ("ann", 2),
        ("ann", 2),
        ("bo", 2),
    ]


@pytest.mark.parametrize(
    ("identity", "cause"),
    [
        ((datetime.datetime(2026, 1, 2), "d-mmm"), "line 5 has the date 2026-01-02"),
        ((12345678901234567, "0"), "line 5 has 1.23456789012346E+16"),
        ((7, "General"), "'007' and '7'"),
        (("=A1", "General"), "line 5 lacks"),
    ],
)
def test_an_identity_that_a_workbook_has_lost_is_refused(enrolled, identity, cause):
    workbook(("007", "@"), identity).save("a.xlsx")
    assert cause in enrolled("a.xlsx", 2)


def test_a_workbook_that_cannot_be_read_names_the_cause(enrolled, monkeypatch):
    book = workbook(("ann", "@"))
    book.save(sound := io.BytesIO())
    book.copy_worksheet(book["People"])
    book.save("a.xlsx")
    assert "both hold labels" in enrolled("a.xlsx")

    book = workbook(("ann", "@"))
    book["People"]["XFD1"] = "stray"
    for _ in range(700):
        book["People"].append(["0.thenar", "ann"])
    book.save("a.xlsx")
    assert "over the limit" in enrolled("a.xlsx")

    with zipfile.ZipFile(sound) as source, zipfile.ZipFile("a.xlsx", "w") as copy:
        for name in source.namelist():
            copy.writestr(name, source.read(name).replace(b"<worksheet", b'<!DOCTYPE a [<!ENTITY b "c">]><worksheet'))
    assert "is damaged" in enrolled("a.xlsx")
    Path("a.xlsx").write_bytes(sound.getvalue()[:-100])
    assert "is damaged" in enrolled("a.xlsx")

    monkeypatch.setitem(sys.modules, "openpyxl", None)
    assert 'pip install ".[xlsx]"' in enrolled("a.xlsx")
