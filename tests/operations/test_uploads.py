"""A front with no files gets the answers of the command line from the operations alone."""

import json

from random_minutiae import pair

from thenar import Gallery, UnreadableError
from thenar.extraction.inputs import ReadOptions
from thenar.operations.comparison import compare
from thenar.operations.enrolment import enroll
from thenar.operations.inputs import Input
from thenar.operations.inspection import inspect
from thenar.operations.search import search


def upload(template, name):
    template.save(name)
    return Input(template.to_bytes(), name)


def sent(result):
    return json.loads(json.dumps(result.to_json()))


def test_bytes_give_the_json_that_the_commands_give_for_files(run):
    a, b = map(upload, pair(1, 80), ("a.thenar", "b.thenar"))
    gallery = Gallery("uploads.db")
    assert sent(compare(a, b, ReadOptions())) == run("compare", a, b, "--json").json
    assert sent(inspect(a, ReadOptions())) == run("inspect", a, "--json").json
    assert (
        sent(enroll(gallery, [("ann", a)], ReadOptions()))
        == run("enroll", "g.db", a, "--identity", "ann", "--json").json
    )
    for probes in ([b], [a, b]):
        searched = search(gallery, probes, ReadOptions())
        assert not searched.unmatched
        assert sent(searched) == run("search", "g.db", *probes, "--json").json


def test_a_batch_keeps_the_class_and_the_name_of_each_failure(run):
    good = upload(pair(1, 80)[0], "a.thenar")
    done = enroll(Gallery("g.db"), [("ann", Input(b"\0rubbish", "bad.png")), ("ann", good)], ReadOptions())
    assert (done.enrolled, done.failed) == (1, True)
    assert [(type(failure), str(failure)[:8]) for failure in done.failures] == [(UnreadableError, "bad.png:")]
