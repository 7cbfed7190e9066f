"""An image file as a PDF, with no loss of quality."""

import zlib

import pikepdf
from pikepdf import Dictionary, Matrix, Name
from PIL import ExifTags, Image

from rubricator.read.image import frame_count, open_image, read_frame

# How the stored pixels lie in the page's unit square, for each EXIF orientation but the plain one.
_ORIENTATIONS = {
    2: Matrix(-1, 0, 0, 1, 1, 0),
    3: Matrix(-1, 0, 0, -1, 1, 1),
    4: Matrix(1, 0, 0, -1, 0, 1),
    5: Matrix(0, -1, -1, 0, 1, 1),
    6: Matrix(0, -1, 1, 0, 0, 1),
    7: Matrix(0, 1, 1, 0, 0, 0),
    8: Matrix(0, 1, -1, 0, 1, 0),
}


def image_to_pdf(source: bytes, name: str) -> pikepdf.Pdf:
    pdf = pikepdf.new()
    with open_image(source, name) as image:
        for number in range(1, frame_count(image, name) + 1):
            shown, picture = read_frame(image, number, name)
            place = Matrix(shown.width, 0, 0, shown.height, 0, 0)
            if image.format == "JPEG" and image.mode in ("L", "RGB"):
                place = _ORIENTATIONS.get(image.getexif().get(ExifTags.Base.Orientation, 1), Matrix()) @ place
                drawn = _image_object(pdf, image, source, Name.DCTDecode)
            else:
                picture = picture.convert("1", dither=Image.Dither.NONE) if image.mode == "1" else picture
                drawn = _image_object(pdf, picture, zlib.compress(picture.tobytes(), 4), Name.FlateDecode)
            page = Dictionary(
                Type=Name.Page,
                MediaBox=[0, 0, shown.width, shown.height],
                Resources=Dictionary(XObject=Dictionary(Scan=drawn)),
                Contents=pdf.make_stream(b"q " + place.encode() + b" cm /Scan Do Q"),
            )
            pdf.pages.append(pikepdf.Page(page))
    return pdf


def _image_object(pdf: pikepdf.Pdf, picture: Image.Image, content: bytes, encoding: Name) -> pikepdf.Stream:
    return pdf.make_stream(
        content,
        Type=Name.XObject,
        Subtype=Name.Image,
        Width=picture.width,
        Height=picture.height,
        ColorSpace=Name.DeviceRGB if picture.mode == "RGB" else Name.DeviceGray,
        BitsPerComponent=1 if picture.mode == "1" else 8,
        Filter=encoding,
    )
