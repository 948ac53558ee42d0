import struct
import sys
import zlib
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import PIL.Image
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from PIL import ImageOps
from PIL.TiffImagePlugin import AppendingTiffWriter
from scans import looks_like, pdf, pdf_image, pdf_stream, picture, saved, saved_pages

from stampwise.pages import Limits, UnreadableError, count_pages, decode_page

PAGE = picture()
PAGES = [picture(96, 64, seed=1), picture(40, 80, seed=2), picture(64, 64, seed=3)]
JPEG = saved(PAGE, "JPEG", quality=95)
FILES = {
    "JPEG": JPEG,
    "progressive JPEG": saved(PAGE, "JPEG", quality=95, progressive=True),
    "CMYK JPEG": saved(PAGE.convert("CMYK"), "JPEG", quality=95),
    "PNG": saved(PAGE, "PNG"),
    "TIFF": saved(PAGE, "TIFF"),
    "LZW TIFF": saved(PAGE, "TIFF", compression="tiff_lzw"),
    "BigTIFF": saved(PAGE, "TIFF", big_tiff=True),
    "CMYK TIFF": saved(PAGE.convert("CMYK"), "TIFF"),
    "WebP": saved(PAGE, "WEBP", quality=95),
    "BMP": saved(PAGE, "BMP"),
    "GIF": saved(PAGE, "GIF"),
    "PDF": saved(PAGE, "PDF", quality=95),
    "CMYK PDF": saved(PAGE.convert("CMYK"), "PDF", quality=95),
}
BOOKS = {
    "TIFF": saved_pages(PAGES, "TIFF"),
    "LZW TIFF": saved_pages(PAGES, "TIFF", compression="tiff_lzw"),
    "PDF": saved_pages(PAGES, "PDF", quality=95),
}


def every_page(content):
    return [decode_page(content, number) for number in range(1, count_pages(content) + 1)]


def orientation(value):
    exif = PIL.Image.Exif()
    exif[PIL.ExifTags.Base.Orientation] = value
    return exif


@pytest.mark.parametrize("kind", FILES)
def test_every_format_gives_the_same_rgb_page(kind):
    [page] = every_page(FILES[kind])
    # A PDF's CMYK is shown as a press would print it.
    assert looks_like(page, PAGE, tolerance=30 if kind == "CMYK PDF" else 6)


@pytest.mark.parametrize("kind", BOOKS)
def test_each_page_of_a_multi_page_file_is_read_from_its_path(kind, tmp_path):
    path = tmp_path / "book"
    path.write_bytes(BOOKS[kind])
    assert all(looks_like(*pair) for pair in zip(every_page(path), PAGES, strict=True))


def test_a_tiffs_thumbnail_is_no_page(tmp_path):
    with AppendingTiffWriter(tmp_path / "scan.tif", new=True) as file:
        for image, subfile_type in [(PAGES[0], 2), (picture(12, 8), 1), (PAGES[1], 2)]:
            image.copy().save(file, "TIFF", tiffinfo={254: subfile_type})
            file.newFrame()
    assert all(looks_like(*pair) for pair in zip(every_page(tmp_path / "scan.tif"), PAGES[:2], strict=True))


@pytest.mark.parametrize("format", ["TIFF", "PDF"])
def test_group_4_keeps_every_pixel(format):
    fax = PAGE.convert("1")
    assert looks_like(decode_page(saved(fax, format, compression="group4")), fax, tolerance=0)


@pytest.mark.parametrize(("format", "white"), [("PNG", 65535), ("TIFF", 65535), ("TIFF", 4095)])
def test_deep_samples_are_scaled_and_not_clipped(format, white):
    grey = PAGE.convert("L")
    deep = PIL.Image.fromarray((np.asarray(grey) * (white / 255)).astype(np.uint16))
    assert looks_like(decode_page(saved(deep, format)), grey, tolerance=1)


@pytest.mark.parametrize("format", ["PNG", "TIFF", "WEBP", "GIF"])
def test_transparency_is_flattened_onto_white(format):
    image = PIL.Image.new("RGBA", (32, 32), (0, 0, 0, 0))
    image.paste((200, 0, 0, 255), (0, 0, 16, 32))
    page = decode_page(saved(image, format, lossless=True))
    assert page[16, [0, -1]].tolist() == [[200, 0, 0], [255, 255, 255]]


@pytest.mark.parametrize("format", ["JPEG", "PNG", "TIFF", "WEBP"])
@pytest.mark.parametrize("tag", range(9))
def test_exif_orientation_is_applied_once(format, tag):
    tagged = PAGE.copy()
    tagged.info["exif"] = orientation(tag).tobytes()
    content = saved(PAGE, format, exif=orientation(tag if format != "TIFF" else tag or 1), quality=95)
    assert looks_like(decode_page(content), ImageOps.exif_transpose(tagged))


def test_heic_is_read_upright_through_the_extra(tmp_path):
    pillow_heif = pytest.importorskip("pillow_heif")
    pillow_heif.encode("RGB", PAGE.size, PAGE.tobytes(), tmp_path / "photo", exif=orientation(6).tobytes(), quality=95)
    [page] = every_page(tmp_path / "photo")
    assert looks_like(page, PAGE.rotate(-90, expand=True), tolerance=6)


def test_heic_without_the_extra_names_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "pillow_heif", None)
    with pytest.raises(UnreadableError, match=r"stampwise\[heic\]"):
        count_pages(b"\0\0\0\x18ftypheic\0\0\0\0mif1heic")


@pytest.mark.parametrize(("content", "cause"), [(b"", "empty"), (b"BMW service record", "none of the formats")])
def test_empty_and_foreign_files_are_named_as_such(content, cause):
    with pytest.raises(UnreadableError, match=cause):
        count_pages(content)


@pytest.mark.filterwarnings("ignore::UserWarning:PIL")
@pytest.mark.parametrize("content", [*FILES.values(), *BOOKS.values()], ids=[*FILES, *(f"long {k}" for k in BOOKS)])
def test_a_truncated_file_never_gives_a_wrong_or_short_result(content):
    whole = every_page(content)
    for length in [*range(1, len(content), len(content) // 60), *range(len(content) - 160, len(content), 7)]:
        try:
            pages = every_page(content[:length])
        except UnreadableError:
            continue
        assert all(np.array_equal(*pair) for pair in zip(pages, whole, strict=True)), length


@pytest.mark.filterwarnings("ignore::UserWarning:PIL")
def test_a_tiff_cut_within_its_list_of_pages_loses_none_silently():
    fax = saved_pages([picture(8, 6, seed).convert("1") for seed in range(3)], "TIFF", compression="group4")
    for length in range(8, len(fax) - 16, 3):
        with pytest.raises(UnreadableError, match="truncated"):
            count_pages(fax[:length])


def test_a_jpeg_cut_short_and_closed_again_is_not_half_a_grey_page():
    with pytest.raises(UnreadableError, match="truncated"):
        decode_page(JPEG[: len(JPEG) * 2 // 3] + b"\xff\xd9")


def test_a_page_that_truly_ends_in_grey_is_read():
    framed = ImageOps.expand(PAGE, 32, fill=(128, 128, 128))
    assert looks_like(decode_page(saved(framed, "JPEG", quality=95)), framed)


@pytest.mark.filterwarnings("ignore::UserWarning:PIL", "ignore::PIL.Image.DecompressionBombWarning")
@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.sampled_from(sorted(FILES)), st.lists(st.tuples(st.integers(0, 400), st.integers(0, 255)), max_size=4))
@example("CMYK PDF", [(215, 129)])
@example("PDF", [(185, 0), (206, 0)])
def test_a_damaged_file_gives_a_page_or_a_refusal(kind, damage):
    content, limits = bytearray(FILES[kind]), Limits(page_pixels=1_000_000)
    for position, value in damage:
        content[position] = value
    try:
        count_pages(bytes(content), limits)
        page = decode_page(bytes(content), 1, limits)
    except UnreadableError:
        return
    assert (page.dtype, page.shape[2:]) == (np.uint8, (3,))


def test_a_huge_page_is_refused_by_its_header():
    header = b"IHDR" + struct.pack(">II", 60_000, 60_000) + FILES["PNG"][24:29]
    content = FILES["PNG"][:12] + header + struct.pack(">I", zlib.crc32(header)) + FILES["PNG"][33:]
    with pytest.raises(UnreadableError, match="60,000 x 60,000 pixels; the limit is 170,000,000"):
        count_pages(content)


@pytest.mark.parametrize("kind", BOOKS)
def test_limits_hold_for_every_page_and_for_their_number(kind):
    with pytest.raises(UnreadableError, match="more than 2 pages"):
        count_pages(BOOKS[kind], Limits(file_pages=2))
    small_then_large = saved_pages([picture(8, 8), PAGE], kind.split()[-1])
    with pytest.raises(UnreadableError, match="96 x 64 pixels"):
        decode_page(small_then_large, 2, Limits(page_pixels=1000))


EMBEDDED = {"JPEG": pdf_image(PAGE.size, JPEG, "DCTDecode"), "raw": pdf_image(PAGE.size, PAGE.tobytes())}


@pytest.mark.parametrize("kind", EMBEDDED)
@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
@pytest.mark.parametrize("size", [(23.04, 15.36), (14400, 9600)])
def test_a_scanned_pdf_gives_its_own_pixels_whatever_its_nominal_size(kind, rotation, size):
    drawing = f"q {size[0]} 0 0 {size[1]} 0 0 cm /I Do Q BT /F 9 Tf 3 Tr (recognised text) Tj ET"
    page = decode_page(pdf(drawing, size, image=EMBEDDED[kind], page_entries=f"/Rotate {rotation}"))
    scan = decode_page(JPEG) if kind == "JPEG" else np.asarray(PAGE)
    assert looks_like(page, np.rot90(scan, -rotation // 90), tolerance=0)


def test_a_scan_placed_sideways_inside_a_form_keeps_its_pixels():
    form = pdf_stream("/Subtype/Form/BBox[0 0 64 96]/Resources<</XObject<</I 5 0 R>>>>", b"0 96 -64 0 64 0 cm /I Do")
    page = decode_page(pdf("3 0 0 3 0 0 cm /X Do", (192, 288), image=EMBEDDED["JPEG"], form=form))
    assert looks_like(page, PAGE.rotate(90, expand=True))


def test_what_is_drawn_over_a_scan_is_kept():
    page = decode_page(pdf("q 96 0 0 64 0 0 cm /I Do Q 1 0 0 rg 0 0 20 20 re f", (96, 64), image=EMBEDDED["JPEG"]))
    assert page.shape == (64, 96, 3)
    assert page[-5, 5].tolist() == [255, 0, 0]


def test_a_drawn_page_is_rendered_at_300_dpi_on_white():
    page = decode_page(pdf("0 0 1 rg 0 0 36 72 re f", (144, 72)))
    assert page.shape == (300, 600, 3)
    assert page[150, [10, -10]].tolist() == [[0, 0, 255], [255, 255, 255]]


def test_a_huge_drawn_page_is_rendered_within_the_limit():
    assert decode_page(pdf("", (14400, 14400)), limits=Limits(page_pixels=250_000)).shape == (500, 500, 3)


def test_a_truncated_jpeg_inside_a_pdf_is_an_error():
    image = pdf_image(PAGE.size, JPEG[: len(JPEG) * 2 // 3], "DCTDecode")
    with pytest.raises(UnreadableError, match="truncated"):
        decode_page(pdf("96 0 0 64 0 0 cm /I Do", (96, 64), image=image))


def test_an_encrypted_pdf_is_named_as_such():
    lock = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'ab' * 32}>/U<{'cd' * 32}>>>/ID[<01><01>]"
    with pytest.raises(UnreadableError, match="encrypted"):
        count_pages(pdf("", (72, 72), trailer=lock))


def test_pdfs_can_be_read_by_many_threads():
    content = pdf("96 0 0 64 0 0 cm /I Do", (96, 64), image=EMBEDDED["raw"])
    with ThreadPoolExecutor(8) as pool:
        assert all(looks_like(page, PAGE, tolerance=0) for page in pool.map(decode_page, [content] * 100))
