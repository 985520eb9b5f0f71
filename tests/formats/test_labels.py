import unicodedata
from pathlib import Path

import pytest
from constellations import scatter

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
    touch("ann/scans/1.thenar", "bob/scans/2.thenar")
    for inputs in (["ann/scans", "bob/scans"], ["ann/scans/1.thenar", "bob/scans/2.thenar"]):
        with pytest.raises(ThenarError, match="one person or two"):
            label_files(list(map(Path, inputs)), "folder")
    assert [sample.identity for sample in label_files([Path()], "folder")] == ["ann/scans", "bob/scans"]
