"""The fields that a request may have. None names a file or an address: a print is always uploaded."""

from pathlib import PureWindowsPath
from typing import Annotated, Any, Self, get_origin

from pydantic import BaseModel, ConfigDict, Field, InstanceOf, ValidationError, WithJsonSchema
from starlette.datastructures import UploadFile
from starlette.formparsers import MultiPartException, MultiPartParser
from starlette.requests import ClientDisconnect, Request

from thenar.base.errors import ThenarError
from thenar.extraction.edits import Edits
from thenar.extraction.inputs import ReadOptions
from thenar.extraction.regions import parse_polygon
from thenar.formats.cards import Card
from thenar.formats.exporting import Format
from thenar.formats.reading import parse_size
from thenar.formats.text import Convention
from thenar.gallery.facts import parse_meta, parse_settings
from thenar.gallery.people import MOST_PROBES
from thenar.matching.comparison import THRESHOLD
from thenar.model.positions import parse_position
from thenar.operations.enrolment import Filing
from thenar.operations.inputs import Input
from thenar.operations.search import Terms

LONGEST_NAME = 255  # characters
MOST_CANDIDATES = 1000

File = Annotated[InstanceOf[Input], WithJsonSchema({"type": "string", "format": "binary"})]
Number = Annotated[int, Field(ge=1, le=10_000)]


class _InMemory(MultiPartParser):
    spool_max_size = 0  # never, or else an upload would go to the shared temporary folder
    ended = False

    def on_end(self) -> None:
        self.ended = True


class Form(BaseModel):
    """A field that is not known is refused, since a mistyped filter would otherwise search everybody."""

    model_config = ConfigDict(extra="forbid")

    @classmethod
    async def of(cls, request: Request) -> Self:
        """From a multipart body, and from the query."""
        given: dict[str, list[Any]] = {}
        for name, value in [*request.query_params.multi_items(), *await _parts(request)]:
            given.setdefault(name, []).append(value)
        lists = {name for name, field in cls.model_fields.items() if get_origin(field.annotation) is list}
        if repeated := [name for name, values in given.items() if len(values) > 1 and name not in lists]:
            raise ThenarError(f"the field {repeated[0][:40]!r} is given twice; give it once")
        try:
            return cls.model_validate({name: values if name in lists else values[0] for name, values in given.items()})
        except ValidationError as error:
            first = error.errors()[0]
            problem = "Upload it as a file, with a file name" if first["type"] == "is_instance_of" else first["msg"]
            raise ThenarError(f"the field {str(first['loc'][0])[:40]!r} is wrong. {problem}") from None

    @classmethod
    def description(cls, method: str) -> dict[str, Any]:
        """For OpenAPI."""
        schema = cls.model_json_schema()
        for field in schema["properties"].values():  # a form has no null
            field |= field.pop("anyOf", [{}])[0]
            if field.get("default", "") is None:
                del field["default"]
        if method == "POST":
            return {"requestBody": {"required": True, "content": {"multipart/form-data": {"schema": schema}}}}
        return {
            "parameters": [{"name": name, "in": "query", "schema": one} for name, one in schema["properties"].items()]
        }


async def _parts(request: Request) -> list[tuple[str, str | Input]]:
    has_body = int(request.headers.get("content-length", 0)) or "transfer-encoding" in request.headers
    if request.method != "POST" and not has_body:
        return []
    if not request.headers.get("content-type", "").lower().startswith("multipart/form-data"):
        raise ThenarError("the body must be multipart/form-data, with each print as a file")
    parser = _InMemory(request.headers, request.stream(), max_files=MOST_PROBES)
    try:
        form = await parser.parse()
        if not parser.ended:  # its last field, which may be a filter, would be lost
            raise MultiPartException("It has no closing boundary.")
    except (MultiPartException, ClientDisconnect) as error:
        raise ThenarError(f"the upload is not whole multipart/form-data. {error}") from None
    parts: list[tuple[str, str | Input]] = []
    for name, value in form.multi_items():
        if isinstance(value, UploadFile):
            own_name = PureWindowsPath(value.filename or "").name[:LONGEST_NAME]  # which parts at either slash
            parts.append((name, Input(await value.read(), own_name or name)))
            await value.close()
        else:
            parts.append((name, value))
    return parts


class Reading(Form):
    ppi: float | None = Field(None, description="The resolution, where the file does not state it reliably.")
    mark: bool | None = Field(None, description="It is a crime-scene mark. By default only a latent record is one.")
    region: str | None = Field(None, description='Read only inside the polygon "X,Y X,Y X,Y ...".')
    lean: bool = Field(False, description="Leave the ridges out.")
    size: str | None = Field(None, description="WxH, for raw grey pixels.")
    card: Card | None = Field(None, description="It is an ISO 19794-2 card of this format.")
    convention: Convention | None = Field(None, description="How an .xyt file measures.")
    afresh: bool = Field(False, description="Extract from the image even where minutiae come with it.")
    own_minutiae: bool = Field(False, description="With a region, keep the file's own minutiae that lie in it.")
    split: bool = Field(True, description="Take the fingers of a slap or a card as prints too.")

    def options(self) -> ReadOptions:
        return ReadOptions.of(
            region=None if self.region is None else parse_polygon(self.region),
            size=None if self.size is None else parse_size(self.size),
            **self.model_dump(include=set(Reading.model_fields) - {"region", "size"}),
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
    position: str | None = Field(None, description='Such as 2 or "right index", in place of the file\'s.')

    def filing(self) -> Filing:
        position = None if self.position is None else parse_position(self.position)
        return Filing(parse_meta(self.meta), self.keep_images, self.unsolved, position)


class Comparing(Reading):
    a: File = Field(description="The fields mark and region describe this one.")
    b: File
    print_a: Number | None = None
    print_b: Number | None = None
    ppi_a: float | None = None
    ppi_b: float | None = None
    threshold: float = THRESHOLD


class OneProbe(Marked):
    probe: File


class Verifying(OneProbe):
    threshold: float | None = None


class Searching(Marked):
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


class Removing(Form):
    prints: list[Annotated[int, Field(ge=1, lt=2**63)]] = Field([], description="Erase only these prints.")
    look_alikes: bool = Field(False, description="Erase every identity that looks like it.")
