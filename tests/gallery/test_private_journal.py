"""On Windows the journal is made beforehand, so that it is private. Here SQLite is seen to use that very file."""

import os

from random_minutiae import pair

from thenar import Gallery
from thenar.gallery import journals


def test_sqlite_writes_to_the_journal_that_was_made_private_and_none_is_left(tmp_path, monkeypatch):
    gallery = Gallery(tmp_path / "g.db")
    a, b = pair(1, 40)
    gallery.enroll("ann", a)
    links = []

    def keep_a_link(path):
        if path.name == "g.db-journal":
            links.append(tmp_path / f"link{len(links)}")
            os.link(path, links[-1])

    monkeypatch.setattr(journals, "JOURNAL_IS_PRIVATE", False)
    monkeypatch.setattr(journals, "make_private", keep_a_link)
    for change in (lambda: gallery.enroll("bob", b), gallery.compact, lambda: gallery.enroll("bob", b)):
        change()
        assert not (tmp_path / "g.db-journal").exists()
    assert [link.stat().st_size > 0 for link in links] == [True, True, False]  # the last changed nothing
    assert (len(gallery), gallery.check()) == (2, [])
