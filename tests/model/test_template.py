import pickle
import struct
import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from random_minutiae import scatter

from thenar import Parameters, Pose, Template, ThenarError
from thenar.model.minutiae import Minutiae


def full_template():
    return Template.from_minutiae(
        scatter(1, 1000, 2000),
        pose=Pose("right", -0.5, (-1000, -1100), "full", 0.75),
        mask=np.tri(2040, dtype=bool),
        kinds=np.arange(1000) % 3,
        qualities=np.arange(1000) % 101,
        position=21,
    )


def test_every_field_survives_saving(tmp_path):
    full_template().save(tmp_path / "a.thenar")
    loaded = Template.load(tmp_path / "a.thenar")
    assert np.allclose(loaded.minutiae, scatter(1, 1000, 2000), atol=3e-4)
    assert loaded.kinds.tolist() == [i % 3 for i in range(1000)]
    assert loaded.qualities.tolist() == [i % 101 for i in range(1000)]
    assert loaded.pose == Pose("right", -0.5, (-1000, -1100), "full", 0.75)
    assert (loaded.size, loaded.ppi, loaded.position) == ((2040, 2040), 500, 21)
    assert loaded.covers([(100, 1500), (1500, 100), (-50, 0)]).tolist() == [True, False, False]
    assert pickle.loads(pickle.dumps(loaded)) == loaded


def test_a_palm_takes_under_8_kb_and_only_its_owner_can_read_it(tmp_path):
    full_template().save(tmp_path / "a.thenar")
    status = (tmp_path / "a.thenar").stat()
    assert status.st_size < 8000
    assert status.st_mode & 0o077 == 0


def test_a_file_of_format_1_opens_whole():
    """Built from the documented layout, so that it cannot drift with the writer."""
    body = struct.pack("<IIfBBB", 640, 480, 1000, 23, 77, 1) + struct.pack("<BB4f", 2, 1, 0.5, -10, -20, 0.75)
    body += struct.pack("<hhBHHB", 0, 0, 4, 2, 1, 0b01) + struct.pack("<HhhHB", 1, 7, -9, 16384 | 2, 55)
    content = struct.pack("<6sHI12s", b"THENAR", 1, len(body), b"0.1.0") + body
    content += struct.pack("<I", zlib.crc32(content))
    template = Template.from_bytes(content)
    assert template.columns.rows().tolist() == [[7, -9, np.pi / 2, 2, 55]]
    assert template.pose == Pose("left", 0.5, (-10, -20), "full", 0.75)
    assert (template.size, template.ppi, template.position, template.quality) == ((640, 480), 1000, 23, 77)
    assert template.covers([(5, 5), (20, 5)]).tolist() == [True, False]
    assert (template.extractor, template.ppi_source, template.period) == (("thenar", 1), "unknown", 0)
    assert Template.from_bytes(template.to_bytes()) == template


def framed(version, body):
    content = struct.pack("<6sHI12s", b"THENAR", version, len(body), b"0.3.0") + body
    return content + struct.pack("<I", zlib.crc32(content))


def section(tag, needed, content):
    return struct.pack("<4sBI", tag, needed, len(content)) + content


SECTIONS = [
    section(b"SRCE", 1, struct.pack("<IIfBB", 640, 480, 1000, 23, 77)),
    section(b"RESO", 0, struct.pack("<Bf", 5, 9.5)),
    section(b"EXTR", 1, struct.pack("<H5sHH13s", 5, b"other", 3, 13, b"gabor_along=7")),
    section(b"POSE", 1, struct.pack("<BB4f", 2, 1, 0.5, -10, -20, 0.75)),
    section(b"MASK", 1, struct.pack("<hhBHHB", 0, 0, 4, 3, 1, 0b101)),
    section(b"MINU", 1, struct.pack("<HhhHB", 1, 7, -9, 16384 | 2, 55)),
]


def test_format_1_without_the_flag_is_an_unknown_extractors():
    template = Template.from_bytes(framed(1, struct.pack("<IIf32x", 0, 0, 500)))
    assert (template.extractor, template.extracted) == (None, False)


def test_how_the_resolution_was_learnt_is_all_that_equality_ignores():
    def made(quality=55, blocks=((True, True),), pose=None, size=(32, 16), **source):
        return Template.assemble(
            Minutiae.from_rows([[7, 9, 1, 2, quality]]), np.array(blocks), pose, size=size, **source
        )

    assert made(ppi_source="given") == made(ppi_source="tag")
    assert hash(made(ppi_source="given")) == hash(made(ppi_source="tag"))
    others = [
        made(quality=56),
        made(blocks=[[True, False]]),
        made(pose=Pose("left", 0, (0, 0))),
        made(size=(33, 16)),
        made(ppi=1000),
        made(position=23),
        made(period=9),
        made(extractor=("other", 1)),
    ]
    assert made() not in others


def test_format_2_is_written_and_read_as_documented():
    template = Template.assemble(
        Minutiae.from_rows([[7, -9, np.pi / 2, 2, 55]]),
        np.array([[True, False, True]]),
        Pose("left", 0.5, (-10, -20), "full", 0.75),
        size=(640, 480),
        ppi=1000,
        position=23,
        quality=77,
        ppi_source="assumed",
        period=9.5,
        extractor=("other", 3),
        parameters=Parameters(gabor_along=7, n_r=30),
    )
    assert template.to_bytes() == framed(2, b"".join(SECTIONS))
    loaded = Template.from_bytes(framed(2, b"".join(reversed(SECTIONS))))
    assert loaded == template
    assert (loaded.ppi_source, loaded.period) == ("assumed", 9.5)
    assert (loaded.extractor, loaded.extracted, loaded.extraction_changes) == (("other", 3), False, "gabor_along=7")


def test_a_later_section_that_is_safe_to_skip_is_kept():
    content = framed(2, b"".join(SECTIONS) + section(b"NEXT", 0, b"anything"))
    assert Template.from_bytes(content).to_bytes() == content


@pytest.mark.parametrize(
    "copied",
    [
        Template.as_mark,
        Template.lean,
        lambda template: template.with_position(3),
        lambda template: template.with_minutiae(template.columns[:1]),
    ],
)
def test_a_later_section_is_kept_by_every_copy(copied):
    later = section(b"NEXT", 0, b"anything")
    assert later in copied(Template.from_bytes(framed(2, b"".join(SECTIONS) + later))).to_bytes()


def test_an_outline_is_saved_as_the_manual_lays_it_out_and_kept_by_copies():
    corners = [[0, 0], [9.5, 0], [0, 7]]
    content = framed(2, b"".join(SECTIONS) + section(b"OUTL", 0, struct.pack("<B6f", 3, *np.ravel(corners))))
    assert Template.from_bytes(framed(2, b"".join(SECTIONS))).with_outline(corners).to_bytes() == content
    assert Template.from_bytes(content).as_mark().lean().outline.tolist() == corners


@pytest.mark.parametrize(
    ("sections", "message"),
    [
        ([*SECTIONS, section(b"NEXT", 1, b"")], "NEXT, that needs a later Thenar"),
        ([*SECTIONS, SECTIONS[0]], "there twice"),
        (SECTIONS[:-1], "missing"),
        ([*SECTIONS, section(b"OUTL", 0, struct.pack("<B4f", 2, 0, 0, 1, 1))], "from 3 to 99 corners"),
        ([*SECTIONS[:-1], SECTIONS[-1][:-1]], "cut short"),
        ([SECTIONS[0], section(b"MINU", 1, bytes(3))], "length is wrong"),
        ([SECTIONS[0], SECTIONS[-1], section(b"RESO", 0, struct.pack("<Bf", 5, np.nan))], "ridge period"),
    ],
)
def test_sections_that_cannot_be_used_are_refused(sections, message):
    with pytest.raises(ThenarError, match=message):
        Template.from_bytes(framed(2, b"".join(sections)))


def test_a_newer_format_names_the_release_that_it_needs():
    content = struct.pack("<6sHI12s", b"THENAR", 9, 0, b"3.1.0")
    with pytest.raises(ThenarError, match=r"needs Thenar 3\.1\.0"):
        Template.from_bytes(content + struct.pack("<I", zlib.crc32(content)))


CONTENT = full_template().to_bytes()


@given(st.integers(6, len(CONTENT) - 1), st.integers(0, 7))
def test_any_damage_is_noticed(at, bit):
    for damaged in (CONTENT[:at], CONTENT[:at] + bytes([CONTENT[at] ^ 1 << bit]) + CONTENT[at + 1 :]):
        with pytest.raises(ThenarError, match="damaged"):
            Template.from_bytes(damaged)


def test_padding_after_a_whole_file_is_harmless():
    assert Template.from_bytes(CONTENT + bytes(100)).to_bytes() == CONTENT


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(ThenarError, match=r"gone\.thenar: No such file"):
        Template.load(tmp_path / "gone.thenar")


def test_minutiae_are_scaled_to_500_ppi_and_back():
    template = Template.from_minutiae([(1001, 401, 1)], ppi=1000)
    assert template.minutiae[0, :2].tolist() == [500, 200]
    assert template.source_minutiae[0, :2] == pytest.approx([1001, 401], abs=1)


@pytest.mark.parametrize(
    ("points", "options", "message"),
    [
        ([(1, 2, 270)], {}, "look like degrees"),
        ([(1, 2, 3), (np.nan, 2, 3)], {}, "minutia 1 is not finite"),
        ([(1, 2)], {}, "rows of x, y and direction"),
        ([(1e6, 2, 3)], {}, "beyond 30000"),
        (np.zeros((20001, 3)), {}, "over the limit of 20000"),
        ([(1, 2, 3)], {"ppi": 0}, "not possible"),
        ([(1, 2, 3)], {"qualities": 101}, "from 0 to 100"),
        ([(900, 900, 3)], {"mask": np.ones((60, 60))}, "each pixel"),
    ],
)
def test_bad_minutiae_are_refused_with_the_cause(points, options, message):
    with pytest.raises(ThenarError, match=message):
        Template.from_minutiae(points, **options)


def test_a_pose_brings_the_fingers_up():
    pose = Pose("left", np.pi / 2, (-100, -200))  # the fingers point left in the image
    assert pose.to_palm((50, 200)) == pytest.approx([0, -50])
    assert pose.to_image((0, -50)) == pytest.approx([50, 200])
