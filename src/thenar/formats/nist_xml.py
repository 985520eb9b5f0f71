"""The XML encoding of ANSI/NIST-ITL, turned into the numbered fields of the traditional one."""

import re
from collections.abc import Iterable
from xml.etree.ElementTree import Element

from thenar.base.errors import LimitError, UnreadableError
from thenar.formats import efs, type9
from thenar.formats.ansi_nist import MISSING, SEGMENTS
from thenar.formats.signatures import ISO_39794, not_read
from thenar.formats.transaction import DATA, MAX_RECORDS, RS, US, Fields
from thenar.formats.wrappers import from_base64

ROOT = "NISTBiometricInformationExchangePackage"
TYPES = {
    "PackageHighResolutionGrayscaleImageRecord": 4,
    "PackageUserDefinedImageRecord": 7,
    "PackageMinutiaeRecord": 9,
    "PackageLatentImageRecord": 13,
    "PackageFingerprintImageRecord": 14,
    "PackagePalmprintImageRecord": 15,
}
# The names of NIEM 4 (FBI EBTS 11), and what the 2011 schema calls the same things.
OLDER_NAMES = {
    "PackageLegacyFingerprintImageRecord": "PackageHighResolutionGrayscaleImageRecord",
    "PackageFingerImpressionImageRecord": "PackageFingerprintImageRecord",
    "PackagePalmPrintImageRecord": "PackagePalmprintImageRecord",
    "Base64BinaryObject": "BinaryBase64Object",
    "HorizontalLineLengthPixelQuantity": "ImageHorizontalLineLengthPixelQuantity",
    "VerticalLineLengthPixelQuantity": "ImageVerticalLineLengthPixelQuantity",
    "ExemplarFingerPositionCode": "FingerPositionCode",
    "LatentFrictionRidgePositionCode": "FrictionRidgePositionCode",
    "FingerprintPositionList": "FingerprintImagePosition",
    "FrictionRidgeImageSegmentPositionSquare": "FingerprintImageSegmentPositionSquare",
}
POSITION = re.compile(r"(Minutiae)?(Finger|Palm|FrictionRidge)PositionCode")
WRAPPER = re.compile(r"(Image|(Image|FrictionRidge|[Pp]rint)Detail)$")
GEOMETRY = (
    "ImageHorizontalLineLengthPixelQuantity",
    "ImageVerticalLineLengthPixelQuantity",
    "ImageScaleUnitsCode",
    "ImageHorizontalPixelDensityValue",
    "ImageVerticalPixelDensityValue",
)
PLACE = "ImageLocationHorizontalCoordinateMeasure", "ImageLocationVerticalCoordinateMeasure"
OLD_PLACE = "PositionHorizontalCoordinateValue", "PositionVerticalCoordinateValue"
BOX = (
    "SegmentLeftHorizontalCoordinateValue",
    "SegmentRightHorizontalCoordinateValue",
    "SegmentTopVerticalCoordinateValue",
    "SegmentBottomVerticalCoordinateValue",
)
Subfields = list[list[str]]


def read_xml(root: Element) -> list[Fields]:
    """The Type-1 record, and then those that can hold a print."""
    if root.tag == "FingerImageData":
        raise not_read(*ISO_39794)
    if root.tag != ROOT:
        raise UnreadableError(
            f"this is XML of <{root.tag[:40]}>, not ANSI/NIST-ITL; give the image or the base64 text that it holds"
        )
    if len(root) > MAX_RECORDS:
        raise LimitError(f"it lists more than {MAX_RECORDS} records; give one subject's prints")
    for element in root.iter():
        element.tag = OLDER_NAMES.get(element.tag, element.tag)
    header = _fields(1, {12: [[_text(root, "NominalTransmittingResolutionValue")]]})
    return [header, *(_record(TYPES[element.tag], element) for element in root if element.tag in TYPES)]


def _record(kind: int, record: Element) -> Fields:
    impression = next((one.text for one in record.iter() if one.tag.endswith("ImpressionCaptureCategoryCode")), "")
    link = record.findtext("ImageReferenceIdentification/IdentificationID") or record.findtext("ImageReferenceID", "")
    shared = {2: [[link]], 3: [[impression or ""]]}
    if kind == 9:
        return _fields(kind, shared | _legacy(record) | _incits(record) | _extended(record))
    data = record.findtext("BinaryBase64Object")  # NIEM 4 has it beside the image's facts, and not among them
    image = record.find(".//BinaryBase64Object/..") if data is None else None
    if image is None:  # the wrapper's name varies, and an amputated finger's has no data
        image = next((child for child in record if WRAPPER.search(child.tag)), record)
    fields = _fields(kind, shared | _image(image))
    fields.values[DATA] = from_base64((data or image.findtext("BinaryBase64Object", "")).encode())
    return fields


def _image(image: Element) -> dict[int, Subfields]:
    code = image.findtext("ImageCompressionAlgorithmCode", "").strip()
    codec = "NONE" if code in ("0", "00") else image.findtext("ImageCompressionAlgorithmText", code)
    fields = {field: [[image.findtext(name, "")]] for field, name in enumerate(GEOMETRY, 6)}
    if _text(image, "CaptureResolutionCode") == "0":  # a Type-4 image at the usual resolution
        fields[5] = [["0"]]
    missing = [*image.iter("FingerprintImageFingerMissing"), *image.iter("PalmprintImageMissingArea")]
    return fields | {
        11: [[codec]],
        12: [[image.findtext("ImageBitsPerPixelQuantity", "")]],
        13: _positions([*image, *image.findall("FingerprintImagePosition/*")]),  # deeper codes are of other things
        MISSING: [[child.text or "" for child in one] for one in missing],
        SEGMENTS: _rows(image, "FingerprintImageSegmentPositionSquare", "FingerPositionCode", *BOX),
    }


def _legacy(record: Element) -> dict[int, Subfields]:
    minutiae = []
    names = *OLD_PLACE, "PositionThetaAngleMeasure", "MinutiaCategoryCode"
    for x, y, degrees, kind in _rows(record, "MinutiaDetail", *names):
        packed = x.zfill(5) + y.zfill(5) + degrees.zfill(3) if x and y and degrees else ""
        minutiae.append(["0", packed, "", kind])
    readers = _rows(record, "MinutiaeReadingSystem", "ReadingSystemName", "ReadingSystemCodingMethodCode")
    return {
        type9.LEGACY: minutiae,
        type9.LEGACY_READER: readers,
        type9.POSITIONS[type9.LEGACY]: _positions(record.findall("Minutiae/*")),
    }


def _incits(record: Element) -> dict[int, Subfields]:
    block = record.find("INCITSMinutiae")
    if block is None:
        return {}
    names = *OLD_PLACE, "ImageLocationThetaAngleMeasure", "INCITSMinutiaCategoryCode", "MinutiaQualityValue"
    rows = _rows(block, "INCITSMinutia", *names)
    return {field: [[_text(block, name)]] for field, name in enumerate(GEOMETRY, 128)} | {
        type9.INCITS: [["0", x, y, turn, kind or "0", quality or "0"] for x, y, turn, kind, quality in rows],
        type9.POSITIONS[type9.INCITS]: _positions([*block, *block.findall("FingerImpressionImage/*")]),
    }


def _extended(record: Element) -> dict[int, Subfields]:
    block = record.find("ExtendedFeatureSetMinutiae")
    if block is None:
        return {}
    sides = [f"ImageSegment{name}Measure" for name in ("Width", "Height", "HorizontalOffset", "VerticalOffset")]
    regions = [
        [*(_text(region, side) for side in sides), "-".join(map(",".join, _rows(region, "ImageSegmentVertex", *PLACE)))]
        for region in block.findall("FrictionRidgeImageRegionOfInterest")
    ]
    positions = [
        [code, _text(place, "SegmentLocationCode"), _text(place, "FingerprintOffCenterCode")]
        for place in block
        if re.fullmatch(r"Minutiae\w+Location", place.tag)
        for (code,) in _positions(place)[:1]
    ]
    angles = "OrientationAngleValue", "OrientationAngleUncertaintyValue"
    methods = "MinutiaeFeatureDetectionFieldListText", "MinutiaeFeatureDetectionMethodCode"
    none_present = _text(block, "MinutiaeNoMinutiaePresentIndicator") in ("true", "1")
    return {
        efs.REGION: regions,
        efs.ORIENTATION: _rows(block, "FingerprintImageFingerprintOrientation", *angles),
        efs.POSITIONS: positions,
        efs.TONAL_REVERSAL: [[_text(block, "FrictionRidgeImageTonalReversalCode")]],
        efs.LATERAL_REVERSAL: [[_text(block, "FrictionRidgeImageLateralReversalCode")]],
        efs.MINUTIAE: _rows(block, "EFSMinutia", *PLACE, "ImageLocationThetaAngleMeasure", "EFSMinutiaCategoryCode"),
        efs.NONE_PRESENT: [["Y"]] if none_present else [],
        efs.METHOD: _rows(block, "MinutiaeFeatureDetection", *methods),
    }


def _text(parent: Element, name: str) -> str:
    """Of the first element of that name, at any depth."""
    return next((element.text or "" for element in parent.iter(name)), "").strip()


def _rows(parent: Element, name: str, *items: str) -> Subfields:
    return [[_text(element, item) for item in items] for element in parent.iter(name)]


def _positions(elements: Iterable[Element]) -> Subfields:
    return [[element.text] for element in elements if element.text and POSITION.fullmatch(element.tag)]


def _fields(kind: int, values: dict[int, Subfields]) -> Fields:
    """XML cannot hold the separators, so no text is taken for one."""
    joined = {
        field: RS.join(US.join(item.strip().encode() for item in items) for items in subfields)
        for field, subfields in values.items()
    }
    return Fields(kind, joined)
