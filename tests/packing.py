"""Other systems' files, written from their standards and without Thenar's writers."""

import base64
import functools
import io
import struct
import zlib

import numpy as np
from PIL import Image

from thenar.formats.reading import Hints
from thenar.formats.transaction import write_record


def saved(image, format, **options):
    Image.fromarray(image).save(buffer := io.BytesIO(), format, **options)
    return buffer.getvalue()


def fir_2005(views, size, compression=0, depth=8, vendor=b"", unit=1, scale=500):
    """Each view is a position and its data. With four bytes of `vendor`, it is ANSI 381."""
    body = b"".join(struct.pack(">I5B2Hx", 14 + len(data), code, 1, 1, 90, 0, *size) + data for code, data in views)
    header = vendor + struct.pack(">2H2B4H2B2x", 0, 31, len(views), unit, *[scale] * 4, depth, compression)
    return b"FIR\x00010\x00" + (14 + len(header) + len(body)).to_bytes(6) + header + body


def fir_2011(views, size, compression=0, impression=0):
    """With a quality block, a certification and an extension in each view."""
    body = b""
    for code, data in views:
        fields = struct.pack(">3B4H3B2HI", code, 0, 1, *[500] * 4, 8, compression, impression, *size, len(data))
        view = bytes(14) + b"\1" + bytes(5) + b"\1" + bytes(3) + fields + data + b"\0\3\0\6hi"
        body += (4 + len(view)).to_bytes(4) + view
    return b"FIR\x00020\x00" + struct.pack(">IH2B", 16 + len(body), len(views), 1, len(views)) + body


def tagged(tag, value):
    return tag + (bytes([len(value)]) if len(value) < 128 else b"\x83" + len(value).to_bytes(3)) + value


def passport(*records):
    templates = (tagged(b"\x7f\x60", tagged(b"\xa1", b"\x81\1\x08") + tagged(b"\x5f\x2e", one)) for one in records)
    return tagged(b"\x63", tagged(b"\x7f\x61", bytes([2, 1, len(records)]) + b"".join(templates)))


def ihead(image, compression=0, size=None):
    numbers = *(size or image.shape[::-1]), 8, 500, compression, 0
    header = bytes(106) + b"".join((b"%d" % number).ljust(8, b"\0") for number in numbers)
    return b"288".ljust(8, b"\0") + header.ljust(288, b"\0") + image.tobytes()


def piv(record, tags=(b"\xbc",)):
    """With a signature after the record. The tags go from the inside out."""
    content = struct.pack(">BBIH", 3, 13, len(record), 40).ljust(88, b"\0") + record + b"\x30" * 40
    for tag in tags:
        content = tagged(tag, content) + b"\xfe\0"
    return content


def tiff(channels, planar=False, order="<", changed=None):
    """Uncompressed, from an array of channels, rows and columns. The second of two, or the fourth, is alpha."""
    count, height, width = channels.shape
    values = channels.astype(channels.dtype.newbyteorder(order))
    strips = [plane.tobytes() for plane in values] if planar else [values.transpose(1, 2, 0).tobytes()]
    tags = {
        256: [width],
        257: [height],
        258: [8 * channels.itemsize] * count,
        259: [1],
        262: [2 if count > 2 else 1],
        273: [8 + number * len(strips[0]) for number in range(len(strips))],
        277: [count],
        279: list(map(len, strips)),
        284: [2 if planar else 1],
        338: [2] if count in (2, 4) else [],
        339: [3 if channels.dtype.kind == "f" else 1] * count,
    }
    body, entries = b"".join(strips), []
    for tag, numbers in (tags | (changed or {})).items():
        if numbers:
            entries.append(
                struct.pack(order + "2H2I", tag, 4, len(numbers), 8 + len(body) if numbers[1:] else numbers[0])
            )
            body += struct.pack(f"{order}{len(numbers)}I", *numbers)
    header = (b"II" if order == "<" else b"MM") + struct.pack(order + "HI", 42, 8 + len(body))
    return header + body + struct.pack(order + "H", len(entries)) + b"".join(entries) + bytes(4)


def nist_jpegl(image, predictor=1):
    """Each pixel is predicted by the one on its left, and each size of difference has a code of four bits."""
    values = image.astype(int)
    differences = np.diff(values, axis=1, prepend=np.r_[128, values[:-1, 0]][:, None])
    bits = []
    for difference in differences.ravel().tolist():
        size = abs(difference).bit_length()
        bits.append(f"{size:04b}" + (f"{(difference - (difference < 0)) % 2**size:0{size}b}" if size else ""))
    stream = "".join(bits)
    stream += "1" * (-len(stream) % 8)
    frame = b"\xff\xc3" + struct.pack(">HB2H4B", 11, 8, *image.shape, 1, 0, 0x11, 0)
    table = b"\xff\xc4\0\x1c\x10" + bytes([0, 0, 0, 9]) + bytes(12) + bytes(range(9))
    scan = b"\xff\xda" + struct.pack(">H6B", 8, 1, 0, 0, predictor, 0, 0)
    data = int(stream, 2).to_bytes(len(stream) // 8).replace(b"\xff", b"\xff\0")
    return b"\xff\xd8" + frame + table + scan + data + b"\xff\xd9"


def transaction(*records):
    """Each record is its type, and its fields or its bytes."""
    listed = [(1, len(records)), *((kind, 1) for kind, _ in records)]
    body = (one if isinstance(one, bytes) else write_record(kind, one) for kind, one in records)
    return write_record(1, {2: "0500", 3: listed, 12: "19.69"}) + b"".join(body)


def type14(image, position, fields=None, data=None):
    geometry = {2: position, 6: image.shape[1], 7: image.shape[0], 8: 1, 9: 500, 10: 500, 11: "PNG", 13: position}
    return 14, geometry | (fields or {}) | {999: data or saved(image, "PNG")}


def type7(image, impression=6):
    header = struct.pack(">I9B2HB", 18 + image.size, 1, impression, 8, *[255] * 5, 0, *image.shape[::-1], 0)
    return 7, header + image.tobytes()


def element(name, *children, **leaves):
    inside = "".join(f"<n:{key}>{value}</n:{key}>" for key, value in leaves.items()) + "".join(children)
    return f"<n:{name}>{inside}</n:{name}>"


def xml(*records):
    root = "n:NISTBiometricInformationExchangePackage"
    return f'<?xml version="1.0"?>\n<{root} xmlns:n="urn:any">{"".join(records)}</{root}>'.encode()


def xml_image(image, position, *others, record="PackageFingerprintImageRecord"):
    """With no `image`, the record has no data."""
    leaves = {"ImageScaleUnitsCode": 1, "ImageHorizontalPixelDensityValue": 500, "FingerPositionCode": position}
    if image is not None:
        leaves["BinaryBase64Object"] = base64.encodebytes(saved(image, "PNG")).decode()
    link = element("ImageReferenceIdentification", IdentificationID=position)
    return element(record, link, element("FingerImpressionImage", *others, **leaves))


def niem4_image(image, position, record="FingerImpression", detail="FingerImpressionImage", code="ExemplarFinger"):
    """With uncompressed pixels, which need every fact to be found."""
    facts = {
        "ImageCompressionAlgorithmCode": 0,
        "HorizontalLineLengthPixelQuantity": image.shape[1],
        "VerticalLineLengthPixelQuantity": image.shape[0],
        "ImageScaleUnitsCode": 1,
        "ImageHorizontalPixelDensityValue": 500,
        f"{code}PositionCode": position,
    }
    details = (
        element("UserDefinedImageRecordFields"),
        element(f"{detail}Detail", element("ImageCaptureDetail"), **facts),
    )
    data = base64.b64encode(image.tobytes()).decode()
    return element(f"Package{record}ImageRecord", *details, ImageReferenceID=position, Base64BinaryObject=data)


def bir(data, kind="Finger", subtype="", **facts):
    """One of CBEFF's records. Its format has a `Type` too."""
    info = element("BDBInfo", element("Format", Type=7), element("Type", kind), Subtype=subtype, **facts)
    return element("BIR", info, element("BDB", base64.b64encode(data).decode()))


def cbeff(*records):
    return f'<?xml version="1.0"?>\n<n:BIR xmlns:n="urn:any">{"".join(records)}</n:BIR>'.encode()


def xml_missing(position):
    return element("FingerprintImageFingerMissing", FingerPositionCode=position, FingerMissingCode="XX")


def xml_efs(minutiae, position, *others):
    """Rows of x and y in 10 µm, degrees and kind, in a region that starts at 100, 200."""
    names = [f"ImageLocation{part}Measure" for part in ("HorizontalCoordinate", "VerticalCoordinate", "ThetaAngle")]
    rows = (
        element("EFSMinutia", **dict(zip([*names, "EFSMinutiaCategoryCode"], row, strict=True))) for row in minutiae
    )
    sides = {"Width": 3000, "Height": 3000, "HorizontalOffset": 100, "VerticalOffset": 200}
    region = element("FrictionRidgeImageRegionOfInterest", **{f"ImageSegment{k}Measure": v for k, v in sides.items()})
    place = element("MinutiaeFrictionRidgeLocation", FrictionRidgePositionCode=position)
    link = element("ImageReferenceIdentification", IdentificationID=position)
    return element("PackageMinutiaeRecord", link, element("ExtendedFeatureSetMinutiae", region, place, *others, *rows))


def pdf_stream(entries, data):
    return b"<<%s/Length %d>>stream\n%s\nendstream" % (entries, len(data), data)


def pdf_image(image, entries=b"", stated=None):
    grey = b"/Subtype/Image/ColorSpace/DeviceGray/BitsPerComponent 8/Width %d/Height %d"
    return pdf_stream(grey % (stated or image.shape[::-1]) + entries, image.tobytes())


def pdf_file(*objects):
    """They are numbered from 1, which is the catalogue."""
    content, table = bytearray(b"%PDF-1.6\n"), bytearray(b"0000000000 65535 f \n")
    for number, body in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(content)
        content += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    count = len(objects) + 1
    trailer = b"trailer<</Size %d/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF" % (count, len(content))
    return bytes(content + b"xref\n0 %d\n" % count + table + trailer)


def pdf(placed, pages=1, rotate=0, size=(600, 600), stated=None):
    """Each page shows the same grey images, each under its matrix."""
    images = [pdf_image(image, stated=stated) for image, _ in placed]
    drawing = b"".join(b"q %f %f %f %f %f %f cm /I%d Do Q\n" % (*matrix, n) for n, (_, matrix) in enumerate(placed))
    names = b"".join(b"/I%d %d 0 R" % (n, 4 + n) for n in range(len(placed)))
    page = b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 %f %f]/Rotate %d/Contents 3 0 R/Resources<</XObject<<%s>>>>>>"
    kids = b" ".join(b"%d 0 R" % (4 + len(placed) + n) for n in range(pages))
    tree = [b"<</Type/Catalog/Pages 2 0 R>>", b"<</Type/Pages/Count %d/Kids[%s]>>" % (pages, kids)]
    return pdf_file(*tree, pdf_stream(b"", drawing), *images, *[page % (*size, rotate, names)] * pages)


def pdf_of_strokes(count):
    """About 2 KB for four million, as it is compressed twice."""
    drawing = zlib.compress(zlib.compress(b"q 144 0 0 144 0 0 cm /I Do Q " + b"0 0 m 1 1 l S\n" * count, 1))
    return pdf_file(
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Count 1/Kids[3 0 R]>>",
        b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 144 144]/Contents 4 0 R/Resources<</XObject<</I 5 0 R>>>>>>",
        pdf_stream(b"/Filter[/FlateDecode/FlateDecode]", drawing),
        pdf_image(np.zeros((64, 64), np.uint8)),
    )


@functools.cache
def blank_pages(count):
    """A TIFF of a few KB for each 100 megapixels."""
    blank = Image.new("1", (10_000, 10_000), 1)
    options = {"save_all": True, "append_images": [blank] * (count - 1), "compression": "group4", "dpi": (500, 500)}
    blank.save(buffer := io.BytesIO(), "TIFF", **options)
    return buffer.getvalue()


def parser_seeds():
    """For each group of parsers: small files to mutate, and what a user would say of them."""
    image = np.arange(64, dtype=np.uint8).reshape(8, 8)
    raw, png = image.tobytes(), saved(image, "PNG")
    first, second = fir_2005([(2, raw), (3, raw)], (8, 8)), fir_2011([(7, png)], (8, 8), 6)
    records = [first, second, fir_2005([(1, raw)], (8, 8), 1, 4, bytes(4)), passport(first, second), ihead(image)]
    records += [piv(first), piv(second, (b"\xbc", b"\x53"))]
    deep = np.stack([image] * 3).astype(np.uint16) * 257
    frames = {"save_all": True, "append_images": [Image.fromarray(image.T)]}
    images = [tiff(deep, planar=True), tiff(deep[:2], order=">"), tiff(deep[:1].astype(np.uint32))]
    images += [saved(image, format, **frames) for format in ("TIFF", "GIF", "PNG")]
    slap = type14(image, 13, {18: [(5, "XX")], 21: [(2, 0, 4, 0, 8)]})
    transactions = [
        transaction(type7(image)),
        transaction((2, {84: [(2, "XX")]}), slap, (14, {13: 2, 18: [(2, "XX")]})),
        transaction(type14(image, 2, data=nist_jpegl(image))),
        nist_jpegl(image),
    ]
    old = {"PositionHorizontalCoordinateValue": 40, "PositionVerticalCoordinateValue": 50}
    legacy = element("MinutiaDetail", **old, PositionThetaAngleMeasure=48, MinutiaCategoryCode="B")
    incits = element("INCITSMinutia", **old, ImageLocationThetaAngleMeasure=48)
    scale = {"ImageScaleUnitsCode": 1, "ImageHorizontalPixelDensityValue": 500}
    trees = [
        xml(xml_image(image, 2), xml_efs([(10, 20, 30, "E")], 2), xml_image(None, 3, xml_missing(3))),
        xml(xml_image(image, 4, record="PackageHighResolutionGrayscaleImageRecord")),
        xml(niem4_image(image, 2), niem4_image(image, 21, "PalmPrint", "PalmPrintImage", "Palm")),
        cbeff(bir(second), bir(b"FAC\0", "Face"), bir(b"", subtype="Left Thumb"), bir(png, subtype="Right Thumb")),
        xml(xml_image(image, 4, record="PackageUserDefinedImageRecord")),
        xml(element("PackageMinutiaeRecord", element("Minutiae", legacy))),
        xml(element("PackageMinutiaeRecord", element("INCITSMinutiae", incits, **scale))),
    ]
    card = bytes(range(0, 240, 4))
    bare = [
        card,
        tagged(b"\x7f\x2e", tagged(b"\x81", card)),
        raw,
        bytes(range(0, 256, 17)) * 2,  # two pixels a byte
        base64.urlsafe_b64encode(second).rstrip(b"="),
        b"data:image/png;base64," + base64.b64encode(png),
    ]
    wide = np.full((64, 64), 32, np.uint8)
    strips = [(image, (8, 0, 0, 8, 0, 0)), (image, (8, 0, 0, 8, 0, 8))]
    documents = [pdf([(wide, (0, 9, -9, 0, 20, 5))], 2, 90), pdf(strips, size=(8, 16)), saved(wide, "PDF")]
    boxes = b"/UserUnit 2/CropBox[1 1 30 20]/Annots[<</Subtype/Widget/F 4/Rect[15 2 25 12]/AP<</N 5 0 R>>>>]"
    documents.append(
        pdf_file(
            b"<</Type/Catalog/Pages 2 0 R>>",
            b"<</Type/Pages/Count 1/Kids[3 0 R]/MediaBox[0 0 30 30]/Resources<</XObject<</F 5 0 R>>>>>>",
            b"<</Type/Page/Parent 2 0 R/Contents 4 0 R%s>>" % boxes,
            pdf_stream(b"", b"9 3 -3 9 2 0 cm /F Do"),
            pdf_stream(b"/Subtype/Form/BBox[0 0 1 1]/Resources<</XObject<</I 6 0 R>>>>", b"/I Do"),
            pdf_image(np.tile(image, (8, 8))),
        )
    )
    return {
        "records": (records, [Hints()]),
        "transactions": (transactions, [Hints()]),
        "xml": (trees, [Hints()]),
        "bare": (bare, [Hints(size=(8, 8), card="compact"), Hints(card="normal")]),
        "images": (images, [Hints()]),
        "pdf": (documents, [Hints()]),
    }
