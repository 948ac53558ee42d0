"""Real faces printed onto synthetic data pages: `python -m benchmarks.portraits FACES MODELS`.

FACES has a folder of photos for each person. The first of each is enrolled as it is, like a watchlist's photo.
"""

import time
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import click
import cv2
import numpy as np
from natsort import natsorted

from stampwise import stages
from stampwise.crops import cut
from stampwise.geometry import Box, Frame, Image
from stampwise.pages import decode_page
from stampwise.screening.embedders import describe
from stampwise.screening.faces import FaceReader, Vector
from training.synth import chance
from training.synth.holders import zone_lines

from .data_pages import any_person, data_page
from .papers import modular_pca
from .tables import share, table


@dataclass(frozen=True)
class Face:
    """What each method is given of one portrait."""

    person: int
    upright: Image | None = None
    aligned: Image | None = None
    vector: Vector | None = None
    seconds: float = 0


def _face(reader: FaceReader, person: int, image: Image, portrait: Box) -> Face:
    start = time.process_time()
    vector = reader.template(image, portrait)
    seconds = time.process_time() - start
    # The paper's method cannot turn a face. The portrait of a page on its head lies to the right.
    frame = Frame(*portrait.centre, portrait.width, portrait.height, 0)
    upright = cut(image, frame.flipped() if frame.x > image.shape[1] / 2 else frame, (92, 112))
    return Face(person, upright, reader.aligned(image, portrait), vector, seconds)


def _pca_hits(enrolled: list[Face], probes: list[Face], view: str) -> int:
    seen = [face for face in probes if getattr(face, view) is not None]
    apart = modular_pca.distances(*([getattr(face, view) for face in faces] for faces in (enrolled, seen)))
    return int((apart.argmin(axis=1) == [face.person for face in seen]).sum())


def _figures(reader: FaceReader, enrolled: list[Face], probes: list[Face]) -> dict[str, str]:
    read, total = [face for face in probes if face.vector is not None], len(probes)
    vectors, gallery = (np.array([face.vector for face in faces]) for faces in (read, enrolled))
    apart = np.linalg.norm(vectors[:, None] - gallery, axis=2)
    own = np.array([face.person for face in read])[:, None] == np.arange(len(enrolled))
    matches = apart <= reader.embedder.match_distance(len(enrolled))
    differs = apart > reader.embedder.differing_distance
    rate = partial(share, decimals=1)
    return {
        "A face is found": rate(len(read), total),
        "Rank 1": rate(own[np.arange(len(read)), apart.argmin(axis=1)].sum(), total),
        "Rank 1, modular PCA": rate(_pca_hits(enrolled, probes, "upright"), total),
        "Rank 1, modular PCA on our aligned faces": rate(_pca_hits(enrolled, probes, "aligned"), total),
        "Matches the own photo": rate(matches[own].sum(), total),
        "Matches a stranger's": rate(matches[~own].sum(), (~own).sum()),
        "Differs from a stranger's": rate(differs[~own].sum(), (~own).sum()),
        "Differs from the own": rate(differs[own].sum(), total),
        "CPU time a portrait": f"{sum(face.seconds for face in read) / len(read) * 1000:.0f} ms",
    }


@click.command()
@click.argument("faces", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("models", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(faces: Path, models: Path) -> None:
    cv2.setNumThreads(1)
    reader = FaceReader(describe(models))
    enrolled: list[Face] = []
    scans: list[Face] = []
    photocopies: list[Face] = []
    for person, folder in enumerate(natsorted(path for path in faces.iterdir() if path.is_dir())):
        first, *photos = map(decode_page, natsorted(folder.iterdir()))
        enrolled.append(_face(reader, person, first, Box(0, 0, first.shape[1], first.shape[0])))
        for number, photo in enumerate(photos):
            chance.seed(f"portraits {person} {number}")
            holder = any_person()
            page = data_page(holder, zone_lines(holder.holder), photo)
            portrait = stages.segment(page).portrait
            face = _face(reader, person, page, portrait.box) if portrait else Face(person)
            (scans if np.ptp(page[::9, ::9], axis=2).any() else photocopies).append(face)
    left, right = (_figures(reader, enrolled, probes) for probes in (scans, photocopies))
    click.echo(table(["", "Scans and photos", "Photocopies"], ((name, left[name], right[name]) for name in left)))


if __name__ == "__main__":
    main()
