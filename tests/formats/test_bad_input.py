import struct

import numpy as np
import pytest
from mutations import fuzz, seeds
from random_minutiae import pair

from thenar import ThenarError, extract
from thenar.formats.exporting import encode

CLEAN = "x,y,angle,type\n10,20,270.5,ending\n30,40,15,bifurcation\n"


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        "Case 17\n\n" + CLEAN + ",,,\n",
        "Type;Theta (deg);X (px);Y (px)\nE;270,5;10;20\nB;15;30;40\n",
        '"X"\t"Y"\t"Direction"\t"Kind"\t"Note"\n10\t20\t270.5°\t1\tgood\n30\t40\t15\t2\n',
        "x, y, direction_radians, kind\n10, 20, 4.72111, ending\n30, 40, 0.2618, bifurcation",
    ],
)
def test_a_csv_as_people_save_it_reads_the_same(text):
    assert extract(text.encode()) == extract(CLEAN.encode())
    assert extract(text.encode()).minutiae[0] == pytest.approx([10, 20, np.radians(270.5)], abs=1e-3)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"x,y,angle\n1,2,90\n3,4,170\n", "unit of the column angle is unclear"),
        (b"x,y,angle\n1,2,300\n3,,4\n", "line 3 has ''"),
        (b"x,y,angle\n1,2,300\n3,nan,4\n", "line 3 has 'nan'"),
        (b'x,y,angle\n"1,234",2,300\n', "decimals or thousands"),
        (b"x;y;angle\n1.234;2;300,5\n", "decimals or thousands"),
        (b"x,y,angle\n1,2,5,2,300\n", "more cells than the header"),
        (b"x (mm),y (mm),angle\n1,2,300\n", "not in pixels"),
        (b"x,y,x,angle\n1,2,3,300\n", "two columns are named x"),
        (b"x,y\n1,2\n", "name the columns x, y, direction"),
        (CLEAN.encode("utf-16"), "not UTF-8"),
        (b"x,y,angle\n" + b"1,2,300\n" * 20001, "limit of 20000 minutiae"),
        (b"10 20 30 40\n", "`convention="),
        (b'<?xml version="1.0"?><itl:NISTBiometricInformationExchangePackage/>', "XML is damaged"),
        (b"1.1:22\x1d1.3:1\x1f1\x1e2\x1c\x1f00\x1c", "cut short"),
        (b"FMR\0 99\0" + bytes(40), "version ' 99'"),
        (
            b"\xff\xa0\xff\xa2" + struct.pack(">HBBHH", 17, 0, 255, 60000, 60000) + b"\xff\xa1",
            "over the limit",
        ),
    ],
)
def test_what_is_ambiguous_or_wrong_is_refused_with_its_cause(content, message):
    with pytest.raises(ThenarError, match=message):
        extract(content)


def test_the_wrong_xyt_convention_is_noticed_where_it_can_be():
    with pytest.raises(ThenarError, match="not in the m1 convention"):
        extract(b"10 20 300 40\n", convention="m1")


def test_native_xyt_measures_from_the_bottom_and_points_the_other_way():
    assert extract(b"10 20 270 9\n10 50 180 9\n", convention="nbis").minutiae.tolist() == [
        [10, 30, np.pi / 2],
        [10, 0, 0],
    ]


@pytest.mark.parametrize("format", ["efs", "iso", "ansi"])
def test_a_padded_record_is_read_and_a_truncated_one_refused(format):
    content = encode(pair(1, 50)[0], format, None, False, None)
    assert extract(content + bytes(70)) == extract(content)
    with pytest.raises(ThenarError, match="cut short"):
        extract(content[:-20])


def test_a_record_with_no_resolution_asks_for_one():
    content = encode(pair(1, 50)[0], "iso", None, False, None)
    content = content[:18] + bytes(4) + content[22:]
    with pytest.raises(ThenarError, match="states no resolution"):
        extract(content)
    assert extract(content, ppi=500).ppi == 500


def test_a_damaged_wsq_cannot_bring_the_process_down(patch, as_wsq):
    content = as_wsq(patch)
    for damaged in (
        content[:4000],
        content[:900] + b"\xff\xa1",
        content[:700] + b"\xfe" * 9000 + b"\xff\xa1",
    ):
        with pytest.raises(ThenarError, match="WSQ image is damaged"):
            extract(damaged)


def test_mutated_files_are_read_or_refused_cleanly():
    assert fuzz(seeds(), 4000) > 300


def test_a_wsq_decoder_that_cannot_start_does_not_blame_the_file(patch, as_wsq, tmp_path, monkeypatch):
    (tmp_path / "wsq.py").write_text("raise ImportError('libwsq is missing')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with pytest.raises(ThenarError, match=r"decoder did not start.*libwsq is missing"):
        extract(as_wsq(patch))


@pytest.mark.parametrize("figure", [512, 569, 1000])
def test_an_iso_resolution_of_500_means_an_inch_and_others_like_it_are_ambiguous(figure):
    content = encode(pair(1, 50)[0], "iso", None, False, None)
    assert extract(content[:18] + struct.pack(">2H", 500, 500) + content[22:]) == extract(content)
    with pytest.raises(ThenarError, match=r"ambiguous.*ppi="):
        extract(content[:18] + struct.pack(">2H", figure, figure) + content[22:])
