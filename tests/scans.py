"""Small files in every format that intake takes."""

import io
import zipfile

import numpy as np
import PIL.Image


def picture(width=96, height=64, seed=0):
    """Smooth enough to survive JPEG, and unlike itself however it is turned or mirrored."""
    coarse = np.random.default_rng(seed).integers(0, 256, (3, 4, 3), dtype=np.uint8)
    return PIL.Image.fromarray(coarse).resize((width, height), PIL.Image.Resampling.BILINEAR)


def saved(image, format, **options):
    stream = io.BytesIO()
    image.save(stream, format, **options)
    return stream.getvalue()


def saved_pages(images, format, **options):
    return saved(images[0], format, save_all=True, append_images=images[1:], **options)


def zipped(members, method=zipfile.ZIP_DEFLATED):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return stream.getvalue()


def looks_like(page, expected, tolerance=4):
    expected = np.asarray(expected.convert("RGB") if isinstance(expected, PIL.Image.Image) else expected)
    return (
        page.dtype == np.uint8
        and page.shape == expected.shape
        and np.abs(page.astype(int) - expected).mean() <= tolerance
    )


def pdf(drawing, size, *, image=b"null", form=b"null", page_entries="", trailer=""):
    """One page, whose `drawing` may use the image /I, the form /X and the font /F."""
    resources = "<</XObject<</I 5 0 R/X 6 0 R>>/Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    page = f"/Type/Page/Parent 2 0 R/MediaBox[0 0 {size[0]} {size[1]}]/Contents 4 0 R/Resources{resources}"
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[3 0 R]/Count 1>>",
        f"<<{page}{page_entries}>>".encode(),
        pdf_stream("", drawing.encode()),
        image,
        form,
    ]
    body, table = b"%PDF-1.4\n", "0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += b"%d 0 obj\n%b\nendobj\n" % (number, content)
    return body + f"xref\n0 7\n{table}trailer<</Size 7/Root 1 0 R{trailer}>>\nstartxref\n{len(body)}\n%%EOF\n".encode()


def pdf_stream(entries, data):
    return f"<<{entries}/Length {len(data)}>>\nstream\n".encode() + data + b"\nendstream"


def pdf_image(size, data, filter=None):
    entries = f"/Subtype/Image/Width {size[0]}/Height {size[1]}/ColorSpace/DeviceRGB/BitsPerComponent 8"
    return pdf_stream(entries + (f"/Filter/{filter}" if filter else ""), data)
