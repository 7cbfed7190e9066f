"""`--images` and `save_figures`."""

import io

import docx
import pikepdf
import pytest
from documents import document_of
from msgspec.structs import replace
from pdfs import HEIGHT, Sheet, edited
from pikepdf import Array, Dictionary, Name
from PIL import Image, PngImagePlugin
from reportlab.lib.utils import ImageReader

import rubricator
from rubricator import Block, Page, Region, save_figures
from rubricator.read.word.conversion import find_libreoffice

RED, BLUE, BLACK = (255, 0, 0), (0, 0, 255), (0, 0, 0)
NAME = "a b-page-1-figure-1.png"


def flag():
    """Red on the left, and blue on the right."""
    picture = Image.new("RGB", (200, 100), RED)
    picture.paste(BLUE, (100, 0, 200, 100))
    return picture


def report():
    sheet = Sheet()
    sheet.lines(72, 100)
    sheet.canvas.drawImage(ImageReader(flag()), 100, HEIGHT - 320, 288, 144)
    sheet.lines(72, 360)
    return sheet.pdf()


def figure_at(box, size=(612.0, 792.0)):
    return replace(document_of(Block("f", "figure", "", regions=(Region(1, box),))), pages=(Page(1, *size),))


def only_picture(source, folder, document=None, password=None, **settings):
    document = document or rubricator.parse(source, password=password)
    (name,) = save_figures(document, source, folder, password=password, **settings).values()
    return Image.open(io.BytesIO((folder / name).read_bytes()))


def corners(picture):
    """The colours towards the upper left and the lower right."""
    return [picture.getpixel((picture.width * k // 4, picture.height * k // 4)) for k in (1, 3)]


@pytest.mark.parametrize(("turn", "colours"), [(0, [RED, BLUE]), (90, [RED, BLUE]), (180, [BLUE, RED])])
def test_a_turned_and_cropped_page(tmp_path, turn, colours):
    def change(pdf):
        pdf.pages[0].Rotate, pdf.pages[0].CropBox = turn, [50, 300, 560, 760]

    picture = only_picture(edited(report(), change), tmp_path)
    assert corners(picture) == colours
    assert picture.size == pytest.approx((305, 605) if turn == 90 else (605, 305), abs=3)


@pytest.mark.parametrize("is_shown", [True, False])
def test_a_cover_hides_what_is_under_it_unless_its_layer_is_off(tmp_path, is_shown):
    def cover(pdf):
        layer = pdf.make_indirect(Dictionary(Type=Name.OCG, Name="Covers"))
        pdf.Root.OCProperties = Dictionary(OCGs=[layer], D=Dictionary(OFF=[] if is_shown else [layer]))
        box, outline = [100, 472, 244, 616], [100, 472, 244, 472, 244, 616, 100, 616]
        polygon = Dictionary(Subtype=Name.Polygon, Rect=box, Vertices=outline, IC=[0, 0, 0], F=4, OC=layer)
        pdf.pages[0].Annots = Array([pdf.make_indirect(polygon)])

    picture = only_picture(edited(report(), cover), tmp_path, figure_at((100, 176, 388, 320)))
    assert corners(picture) == [BLACK if is_shown else RED, BLUE]


def test_a_password_and_another_file(tmp_path):
    locked = edited(report(), encryption=pikepdf.Encryption(user="sesame", owner="other"))
    assert corners(only_picture(locked, tmp_path, password="sesame")) == [RED, BLUE]
    with pytest.raises(rubricator.InvalidFileError, match="not the file that was parsed"):
        save_figures(rubricator.parse(report()), locked, tmp_path)


def test_an_image_file_gives_its_pixels_and_nothing_else(tmp_path):
    content, notes = io.BytesIO(), PngImagePlugin.PngInfo()
    notes.add_text("Comment", "private")
    flag().save(content, "PNG", pnginfo=notes, icc_profile=b"private")
    picture = only_picture(content.getvalue(), tmp_path, figure_at((0, 0, 1224, 612), (1224.0, 612.0)))
    assert (corners(picture), picture.info) == ([RED, BLUE], {})


@pytest.mark.skipif(not find_libreoffice(), reason="needs LibreOffice")
def test_a_word_file_has_its_picture_and_its_own_metadata(tmp_path):
    word, png = docx.Document(), io.BytesIO()
    flag().save(png, "PNG")
    word.core_properties.title, word.core_properties.author = "Flags of the Fleet", "A. Clerk"
    word.add_paragraph("The flag that the barge flies is shown below, as the harbour board has described it.")
    word.add_picture(png)
    word.save(tmp_path / "a.docx")
    document = rubricator.parse(tmp_path / "a.docx")
    assert corners(only_picture(tmp_path / "a.docx", tmp_path, document)) == [RED, BLUE]
    assert document.metadata == rubricator.Metadata(
        "Flags of the Fleet", "A. Clerk", None, None, "Microsoft Macintosh Word", None, *["2013-12-23T23:15:00Z"] * 2
    )


def test_the_size_is_bounded_and_a_box_off_the_page_has_no_picture(tmp_path):
    assert max(only_picture(report(), tmp_path, figure_at((-1e300, 0, 1e300, 792)), dpi=10**6).size) == 3000
    assert save_figures(figure_at((700, 0, 800, 50)), report(), tmp_path) == {}
    with pytest.raises(rubricator.FileAccessError, match="another file is there"):
        save_figures(figure_at((0, 0, 50, 50)), report(), tmp_path)


def test_the_command_links_the_pictures_and_takes_them_for_no_inputs(run, tmp_path):
    (tmp_path / "a b.pdf").write_bytes(report())
    command = "parse", tmp_path, "--images", "--out", tmp_path, "--jobs", 1
    assert run(*command) == (0, "", "")
    assert "\n\n![Figure](a%20b-page-1-figure-1.png)\n\n" in (tmp_path / "a b.md").read_text()
    assert run(*command) == (0, "", "rubricator: 1 already done\n")
    assert sorted(path.name for path in tmp_path.glob("a*")) == [NAME, "a b.md", "a b.pdf"]


def test_stored_json_needs_its_source_and_no_input_is_replaced(run, fails, tmp_path):
    (tmp_path / "a b.pdf").write_bytes(report())
    run("parse", tmp_path / "a b.pdf", "--to", "json", "--out", tmp_path / "stored")
    command = "parse", tmp_path / "stored" / "a b.json", "--to", "html", "--images", "--out", tmp_path
    fails(3, "--source", *command)
    (tmp_path / NAME).write_bytes(b"a scan")
    fails(3, "may be an input", *command, "--source", tmp_path, "--force")
    (tmp_path / NAME).unlink()
    assert run(*command, "--source", tmp_path)[0] == 0
    assert '<img src="a%20b-page-1-figure-1.png"' in (tmp_path / "a b.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("options", [(), ("--to", "json", "--out", "out")])
def test_images_need_a_folder_and_a_format_that_links(run, options):
    with pytest.raises(SystemExit):
        run("parse", "a.pdf", "--images", *options)


@pytest.mark.parametrize("keeps_html", [True, False])
def test_a_picture_stays_while_another_output_links_it(run, tmp_path, keeps_html):
    (tmp_path / "a b.pdf").write_bytes(report())
    command = "parse", tmp_path / "a b.pdf", "--out", tmp_path / "out"
    run(*command, "--to", "html", "--images")
    run(*command, "--images")
    if not keeps_html:
        (tmp_path / "out" / "a b.html").unlink()
    assert run(*command)[0] == 0
    assert (tmp_path / "out" / NAME).exists() == keeps_html


def test_the_longest_names_leave_room_for_the_picture_s_number(run, tmp_path):
    for last in "ab":
        (tmp_path / f"{'é' * 123}{last}.pdf").write_bytes(report())
    assert run("parse", tmp_path, "--images", "--out", tmp_path / "out", "--jobs", 1)[0] == 0
    assert len(list((tmp_path / "out").glob("é*-page-1-figure-1.png"))) == 2
