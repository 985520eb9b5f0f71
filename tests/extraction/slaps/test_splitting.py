import cv2
import numpy as np
import pytest
from packing import saved, transaction, type14
from PIL import Image

from bench.accuracy.slaps import card, emptied, press, slap, tally, turned
from thenar import compare, extract, extract_all
from thenar.extraction.inputs import list_prints
from thenar.extraction.minutiae.gabor import kernel_choice
from thenar.formats.reading import read_records
from thenar.synthesis import Palm
from thenar.synthesis.noise import smooth_noise
from thenar.synthesis.skin import grow_ridges


def drawn(seed, width=270, height=420):
    """A synthetic whorl, grown as the ridges of a synthetic palm are."""
    rng = np.random.default_rng(seed)
    places = np.add.outer(1j * np.arange(-304, 320, 32), np.arange(-304, 320, 32)) + complex(*rng.uniform(-30, 30, 2))
    choice = kernel_choice(-np.exp(-2j * np.angle(places)), np.full(places.shape, 10.0), np.ones((320, 320), bool))
    pattern = cv2.resize(grow_ridges(rng, choice, 11), None, fx=2, fy=2, interpolation=cv2.INTER_CUBIC)
    y, x = np.mgrid[-height // 2 : height // 2, -width // 2 : width // 2]
    # The ridge reader takes flawless lines for printing, so the ink is uneven and fades at the edge.
    contact = (8 * (1 - np.hypot(2 * x / width, 2 * y / height))).clip(0, 1)
    relief = pattern[320 + y, 320 + x] / pattern.std() + 0.5 * smooth_noise(rng, x.shape, 4.5)
    relief += 0.4 * smooth_noise(rng, x.shape, 11) + 0.3 * smooth_noise(rng, x.shape, 90)
    return (255 - 85 * contact * (1 + np.tanh(1.5 * relief))).astype(np.uint8)


@pytest.fixture(scope="module")
def right_hand():
    return [drawn(2), drawn(3), drawn(4), drawn(5, 230, 330)]


@pytest.fixture(scope="module")
def right_slap(right_hand):
    return slap(right_hand, 13)[0]


def all_named(placed):
    return dict.fromkeys(("fingers", "found", "named"), len(placed))


def positions(source):
    return [one.position for one in list_prints(source) if one.box]


@pytest.mark.parametrize(("position", "lean", "gap"), [(13, 0, 50), (14, 20, 30), (13, -15, -10)])
def test_each_finger_of_a_slap_has_its_box_and_position(right_hand, position, lean, gap):
    image, placed = slap(right_hand if position == 13 else right_hand[::-1], position, lean, gap)
    assert tally(transaction(type14(image, position)), placed) == {"fingers": 4, "found": 4, "named": 4}


@pytest.mark.parametrize(("missing", "stray"), [(0, 1450 + 800j), (1, 1450 + 800j), (2, 1450 + 800j), (3, 130 + 560j)])
def test_a_stray_print_in_place_of_a_missing_finger_shifts_no_name(right_hand, missing, stray):
    fingers = [np.full_like(finger, 255) if place == missing else finger for place, finger in enumerate(right_hand)]
    image, placed = slap(fingers, 13, gap=0)
    del placed[missing]
    press(image, drawn(6, 230, 330), stray)
    counts = tally(transaction(type14(image, 13)), placed)
    assert (counts["found"], counts["misnamed"]) == (3, 0)


@pytest.mark.parametrize("position", [13, 14])
def test_the_little_finger_tells_the_hand_of_a_bare_image(right_hand, position):
    image, placed = slap(right_hand if position == 13 else right_hand[::-1], position, 8)
    assert tally(image, placed) == {"fingers": 4, "found": 4, "named": 4}


@pytest.mark.parametrize("degrees", [90, 180, 235])
def test_the_fingers_lengths_say_which_way_is_up_where_whorls_do_not(right_hand, degrees):
    image, placed = turned(*slap(right_hand, 13), degrees)
    assert tally(image, placed) == tally(transaction(type14(image, 13)), placed) == all_named(placed)


def test_two_whorls_that_may_be_upside_down_are_not_named(right_hand):
    sheet = np.full((600, 900), 255, np.uint8)
    press(sheet, right_hand[0], 250 + 300j)
    press(sheet, right_hand[1], 650 + 300j)
    assert positions(transaction(type14(sheet, 40))) == [0, 0]


def test_a_slap_that_is_short_of_a_finger_names_none_unless_its_record_says_which(right_slap):
    three = right_slap.copy()
    three[:, 1130:] = 255
    assert positions(transaction(type14(three, 13))) == [0] * 3
    assert positions(transaction(type14(three, 13, {18: [(5, "XX")]}))) == [2, 3, 4]


def test_a_record_that_states_the_other_hand_names_no_finger(right_slap):
    assert positions(transaction(type14(right_slap, 14))) == [0] * 4


def test_the_records_own_boxes_are_used_unless_they_make_no_sense(right_slap):
    boxes = [(2, 100, 500, 200, 800), (3, 500, 800, 0, 1200)]
    listed = list_prints(transaction(type14(right_slap, 13, {21: boxes})))
    assert [(one.position, one.box) for one in listed[1:]] == [(2, (100, 200, 400, 600)), (3, (500, 0, 300, 1000))]
    assert positions(transaction(type14(right_slap, 13, {21: [(2, 500, 100, 0, 0)]}))) == [2, 3, 4, 5]


def test_the_whole_slap_stays_print_one_and_its_fingers_follow(right_hand, right_slap):
    whole, *fingers = extract_all(right_slap)
    assert [whole] == [extract(right_slap)] == extract_all(right_slap, split=False)
    assert fingers[1] == extract(right_slap, number=3)
    assert {finger.ppi_source for finger in fingers} == {"assumed"}
    for place, own in enumerate(map(extract, right_hand)):
        assert compare(own, whole).match
        assert [compare(own, finger).match for finger in fingers] == [other == place for other in range(4)]


def test_a_box_is_in_the_sources_own_pixels(right_slap):
    doubled = saved(right_slap.repeat(2, 0).repeat(2, 1), "PNG", dpi=(1000, 1000), compress_level=1)
    boxes = [[one.box for one in list_prints(source)[1:]] for source in (right_slap, doubled)]
    assert np.array_equal(2 * np.array(boxes[0]), boxes[1])


def test_the_commands_keep_the_whole_slap_under_its_old_name(run, right_slap):
    Image.fromarray(right_slap).save("slap.png")
    names = run("extract", "slap.png", "-o", "out").out.split()
    assert names == ["out/slap.thenar", *(f"out/slap-{number}.thenar" for number in range(2, 6))]
    assert run("enroll", "g.db", "slap.png", "--no-split", "--json").json["enrolled"] == 1
    again = run("enroll", "g.db", "slap.png", "--json").json
    assert (again["enrolled"], again["present"]) == (4, 1)
    assert "right middle finger" in run("inspect", "slap.png", "--list").out


@pytest.fixture(scope="module")
def whole_card(right_hand):
    slaps = [slap(right_hand[::-1], 14, -10), slap(right_hand, 13, 10)]
    return card([drawn(10 + number, 400, 500) for number in range(10)], slaps)


@pytest.mark.parametrize("degrees", [0, 90])
def test_a_card_is_split_into_twenty_prints(whole_card, degrees):
    assert tally(*turned(*whole_card, degrees)) == {"fingers": 20, "found": 20, "named": 20}


def test_a_card_with_empty_boxes_names_the_rest(whole_card):
    image, placed = emptied(*emptied(*whole_card, 8), 1)
    assert tally(image, placed) == {"fingers": 18, "found": 18, "named": 18}


def test_a_card_with_its_first_column_empty_names_none(whole_card):
    """It looks just like one whose last column is empty."""
    assert tally(*emptied(*emptied(*whole_card, 6), 1)) == {"fingers": 18, "found": 18, "unnamed": 18}


def test_a_palm_a_finger_and_a_mark_are_never_cut(impressions, right_slap):
    palm = impressions[0].image
    sheet = np.full((1200, 1200), 255, np.uint8)
    press(sheet, drawn(1, 500, 600), 600 + 500j)
    hands = Palm(5, 0).impression(1, "full").image, Palm(6, 3).impression(1, "upper").image
    for image in (palm, palm[:1000], palm[1000:], palm[:, :1000], *hands, sheet):
        assert positions(image) == []
    assert positions(transaction(type14(right_slap, 26))) == []
    assert len(extract_all(right_slap, mark=True)) == 1


def test_no_part_of_a_real_palm_is_cut(real_images):
    for palm in real_images:
        for part in (
            palm,
            palm[:800],
            palm[500:1300],
            palm[1100:],
            palm[:, :900],
            palm[:, 1100:],
            np.rot90(palm[:800]),
        ):
            assert positions(part) == []


def test_each_real_rolled_finger_ranks_its_own_finger_of_the_slaps_first(data):
    templates = extract_all(data / "records" / "ansi-nist" / "type-14-tpcard-nqm.an2")
    assert [one.position for one in templates] == [*range(1, 11), 14, 12, 11, 13, 10, 9, 8, 7, 2, 3, 4, 5]
    rolled, cut = templates[:10], templates[14:]
    for finger in cut:
        own = rolled[finger.position - 1]
        assert max(cut, key=lambda other: compare(own, other).score) is finger
        assert max(rolled, key=lambda other: compare(finger, other).score) is own
    whole = [compare(rolled[one.position - 1], templates[10 if one.position > 5 else 13]).decision for one in cut]
    assert whole[:7] == ["match"] * 7
    assert whole[7] in ("match", "review")  # the right little finger shows little of what was rolled


def test_the_real_card_is_split_when_its_boxes_are_one_image(data):
    records = read_records(data / "records" / "ansi-nist" / "type-14-tpcard-nqm.an2")
    rows = [
        np.hstack([record.pixels() for record in records[start:stop]]) for start, stop in ((0, 5), (5, 10), (10, 14))
    ]
    found = positions(np.vstack(rows))
    assert found == [*range(1, 11), 10, 9, 8, 7, 6, 1, 2, 3, 4, 5]
