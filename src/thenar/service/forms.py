"""The fields that a request may have. None names a file or an address: a print is always uploaded."""

from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, InstanceOf, WithJsonSchema, create_model

from thenar.base.errors import ThenarError
from thenar.extraction.edits import Edits
from thenar.extraction.inputs import ReadOptions
from thenar.extraction.options import declared
from thenar.extraction.regions import parse_polygon
from thenar.formats.cards import Card
from thenar.formats.exporting import Format
from thenar.formats.reading import parse_size
from thenar.formats.text import Convention
from thenar.gallery.facts import parse_meta, parse_settings
from thenar.matching.comparison import THRESHOLD
from thenar.model.cases import Conclusion, Finding, Markup, parse_pairs
from thenar.model.views import Channel, Ruler, View
from thenar.operations.enrolment import Filing
from thenar.operations.inputs import Input
from thenar.operations.results import Page
from thenar.operations.search import Terms
from thenar.service.failures import Forbidden

MOST_CANDIDATES = 1000
LARGEST_PAGE = 10_000
LONGEST_CASE = 200  # characters, for the audit log

File = Annotated[InstanceOf[Input], WithJsonSchema({"type": "string", "format": "binary"})]
Number = Annotated[int, Field(ge=1, le=10_000)]
PrintNumber = Annotated[int, Field(ge=1, lt=2**63)]


class Form(BaseModel):
    """A field that is not known is refused, since a mistyped filter would otherwise search everybody."""

    model_config = ConfigDict(extra="forbid")

    def uploads(self, field: str | None = None) -> list[bytes]:
        """The files of one field, or of all."""
        values = (value for name, value in self if field in (None, name))
        given = (one for value in values for one in (value if isinstance(value, list) else [value]))
        return [one.source for one in given if isinstance(one, Input) and isinstance(one.source, bytes)]


def _option_fields() -> dict[str, Any]:
    """Only options whose values are plain are taken as they are, so that none can name a file of the server."""
    return {
        option.name: (option.type, Field(option.default, description=option.about.help))
        for option in declared(ReadOptions)
        if option.type in (bool, bool | None, float | None, Card | None, Convention | None)
    }


_PlainOptions: Any = create_model("PlainOptions", __base__=Form, **_option_fields())


class Reading(_PlainOptions):
    region: str | None = Field(None, description='Read only inside the polygon "X,Y X,Y X,Y ...".')
    size: str | None = Field(None, description="WxH, for raw grey pixels.")
    orientation: str | None = Field(None, description="DEGREES[,WITHIN]: its turn counter-clockwise from fingers up.")
    position: str | None = Field(None, description='Such as 2 or "left hypothenar", in place of the file\'s.')

    ruler: str | None = Field(None, description="X1,Y1,X2,Y2,MM: two points and their true distance, in place of ppi.")

    def measured(self) -> Ruler | None:
        if self.ruler and self.ppi:
            raise ThenarError('the fields "ruler" and "ppi" both set the resolution; give one')
        return Ruler.parse(self.ruler) if self.ruler else None

    def options(self) -> ReadOptions:
        ruler = self.measured()
        return ReadOptions(
            region=None if self.region is None else parse_polygon(self.region),
            size=None if self.size is None else parse_size(self.size),
            orientation=self.orientation,
            position=self.position,
            **self.model_dump(include=set(_PlainOptions.model_fields)) | ({"ppi": ruler.ppi} if ruler else {}),
        )


class Marked(Reading):
    number: Number | None = Field(None, description="Which print, from 1, in a file that holds several.")
    deleted: str = Field("", description='Minutiae to leave out, as "I I ...", counted from 0.')
    added: str = Field("", description='Minutiae to add, as "X,Y,RADIANS ...".')
    checked: bool = Field(False, description="A person has checked every minutia, so they count as an examiner's.")

    def chosen(self, upload: Input) -> Input:
        edits = Edits.parse(self.deleted, self.added, self.checked)
        return Input(upload.source, upload.name, self.number, edits=edits)


class OnePrint(Marked):
    print: File


class Converting(OnePrint):
    to: Format
    image: bool = Field(False, description="With efs, include the image.")
    best: bool = Field(False, description="With iso, ansi or compact, keep the best minutiae that fit.")


class Enrolling(OnePrint):
    meta: list[str] = Field([], description="KEY=VALUE, to store with the print.")
    keep_images: bool = Field(False, description="Store the image too.")
    unsolved: bool = Field(False, description="File it as a mark of unknown origin.")
    check: bool = Field(False, description="Hold it back if it is another's, or does not match its person's own.")

    def filing(self) -> Filing:
        return Filing(parse_meta(self.meta), self.keep_images, self.unsolved, self.check)


class Viewing(Form):
    """How the examiner had adjusted the view."""

    brightness: float = 0
    contrast: float = 1
    invert: bool = False
    channel: Channel = "all"
    rotation: float = Field(0, description="Degrees counter-clockwise.")
    mirror: bool = False

    def view(self) -> View:
        return View(**self.model_dump(include=set(Viewing.model_fields)))


class FilingMark(OnePrint, Viewing):
    replaces: PrintNumber | None = Field(None, description="The filed mark whose template this is, with new edits.")

    def markup(self) -> Markup:
        return Markup(mark=self.replaces or 0, view=self.view(), ruler=self.measured())


class Blind(Form):
    blind: bool = Field(False, description="Leave out the scores, the conclusions and the candidates' names.")


class Concluding(Viewing):
    conclusion: Finding
    mark: PrintNumber
    print: PrintNumber
    by: str | None = Field(None, description="The examiner. A user's token says that already.")
    note: str = ""
    blind: bool = Field(False, description="It verifies another's conclusion, which was not seen.")
    rejected: str = Field("", description='Pairs of the matcher\'s, as "X,Y,X,Y ..." from its key "points".')
    added: str = Field("", description="The examiner's own pairs, in the same form.")

    def entry(self, user: str | None) -> Conclusion:
        if user and self.by not in (None, user):
            raise Forbidden(f'this token concludes as {user!r}; leave out the field "by"')
        plain = self.model_dump(include={"conclusion", "mark", "print", "note", "blind"})
        rejected, added = parse_pairs(self.rejected), parse_pairs(self.added)
        return Conclusion(**plain, by=user or self.by or "", rejected=rejected, added=added, view=self.view())


class Reporting(Blind):
    mark: PrintNumber | None = None
    print: PrintNumber | None = None


class Comparing(Reading):
    a: File = Field(description="The fields mark, region, orientation and position describe this one.")
    b: File
    print_a: Number | None = None
    print_b: Number | None = None
    ppi_a: float | None = None
    ppi_b: float | None = None
    threshold: float = THRESHOLD


class ForCase(Marked):
    case: str = Field("", max_length=LONGEST_CASE, description="The case that it is for, which the audit log records.")


class OneProbe(ForCase):
    probe: File


class Fitting(OneProbe, Blind):
    pairs: str = Field("", description="An examiner's own, which may lay the prints otherwise.")


class Verifying(OneProbe):
    threshold: float | None = None


class Searching(ForCase):
    probe: list[File]
    top: int = Field(10, ge=1, le=MOST_CANDIDATES)
    threshold: float | None = Field(None, description="By default it follows the number of prints searched.")
    where: list[str] = Field([], description="KEY=VALUE: search only prints with this fact or position.")
    one_person: bool = Field(False, description="The probes are one person's: give one list.")
    unsolved: bool = Field(False, description="Search the unsolved marks, and not the people.")
    exhaustive: bool = Field(False, description="Compare every print in full.")

    def terms(self) -> Terms:
        where = parse_settings(self.where)
        return Terms(self.top, self.threshold, where, self.unsolved, self.exhaustive, self.one_person)


class Listing(Form):
    unsolved: bool = Field(False, description="List unsolved marks, and not people.")


class Paging(Form):
    limit: int | None = Field(
        None, ge=1, le=LARGEST_PAGE, description="How many a page holds. Without it, all are given."
    )
    after: str = Field("", description='The name that the page comes after, as the last one\'s "next" gives it.')

    def page(self) -> Page | None:
        return Page(self.after, self.limit or LARGEST_PAGE) if self.limit or self.after else None


class ListingPeople(Listing, Paging):
    pass


class ListingCases(Blind, Paging):
    pass


class Removing(Form):
    prints: list[PrintNumber] = Field([], description="Erase only these prints.")
    look_alikes: bool = Field(False, description="Erase every identity that looks like it.")
