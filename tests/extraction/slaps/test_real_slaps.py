import numpy as np
import pytest
from packing import transaction, type14
from PIL import Image

from bench.accuracy.slaps import tally, turned
from thenar.formats.reading import read_records

TURNS = [0, 90, 180, 270, 135]
# Each finger's position and centre in px, model-labelled.
LIVE = {
    "right-1": [(2, 290 + 690j), (3, 720 + 460j), (4, 1060 + 590j), (5, 1420 + 1150j)],
    "right-2": [(2, 320 + 560j), (3, 670 + 350j), (4, 980 + 510j), (5, 1380 + 1090j)],
}
INKED = {
    14: [(10, 290 + 770j), (9, 580 + 290j), (8, 930 + 160j), (7, 1280 + 370j)],
    13: [(2, 240 + 720j), (3, 540 + 260j), (4, 930 + 210j), (5, 1360 + 580j)],
    12: [(6, 180 + 620j)],
    11: [(1, 270 + 560j)],
}


def assert_all_named(image, placed, degrees, position=None):
    image, placed = turned(image, placed, degrees)
    expected = dict.fromkeys(("fingers", "found", "named"), len(placed))
    assert tally(transaction(type14(image, position)) if position else image, placed) == expected


def live_slap(data, name):
    return np.array(Image.open(data / "slaps" / f"{name}.png").convert("L"))


@pytest.fixture
def boxes(data):
    records = read_records(data / "records" / "ansi-nist" / "type-14-tpcard-nqm.an2")
    return {record.position: record.pixels() for record in records}


@pytest.mark.parametrize("degrees", TURNS)
@pytest.mark.parametrize("name", LIVE)
def test_a_live_slap_has_four_fingers_and_their_names_at_any_turn(data, name, degrees):
    for position in (None, 13):
        assert_all_named(live_slap(data, name), LIVE[name], degrees, position)


@pytest.mark.parametrize("degrees", TURNS)
@pytest.mark.parametrize("hand", [13, 14])
def test_an_inked_slap_has_its_names_at_any_turn(boxes, hand, degrees):
    for position in (None, hand):
        assert_all_named(boxes[hand], INKED[hand], degrees, position)


@pytest.mark.parametrize("degrees", [0, 90, 180])
def test_two_thumbs_keep_their_names(boxes, degrees):
    ((_, right),) = INKED[11]
    placed = [*INKED[12], (1, right + boxes[12].shape[1])]
    assert_all_named(np.hstack([boxes[12], boxes[11]]), placed, degrees, 15)


@pytest.mark.parametrize("degrees", [0, 180])
def test_the_ridges_alone_say_which_way_two_fingers_point(data, degrees):
    assert_all_named(live_slap(data, "right-1")[:1000, :900], LIVE["right-1"][:2], degrees, 40)


def test_joints_that_run_together_are_no_fingers(data, boxes):
    image = live_slap(data, "right-2")
    joint = boxes[14][690:930, 530:700]
    image[1020:1500, 200:1050] = np.tile(joint, (2, 5))
    assert_all_named(image, LIVE["right-2"], 0)


@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
def test_a_card_with_an_empty_box_has_nineteen_names_at_any_turn(boxes, degrees):
    corners = {code: (20 + (code - 1) % 5 * 812, 20 + (code - 1) // 5 * 770) for code in range(1, 11) if code != 3}
    corners |= {14: (20, 1580), 12: (1640, 1580), 11: (2060, 1580), 13: (2480, 1580)}
    card = Image.new("L", (4100, 2620), 245)
    placed = []
    for code, corner in corners.items():
        card.paste(Image.fromarray(boxes[code]), corner)
        placed += [(position, complex(*corner) + place) for position, place in INKED.get(code, [(code, 400 + 400j)])]
    assert len(placed) == 19
    assert_all_named(np.asarray(card), placed, degrees)
