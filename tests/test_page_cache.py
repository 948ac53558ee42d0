import numpy as np
import pytest
from stampwise.workers.page_cache import PageCache

from stampwise.settings import Settings


def page(side, seed):
    return np.random.default_rng(seed).integers(0, 256, (side, side, 3), np.uint8)


@pytest.mark.parametrize("side", [20, 60, 100])
def test_a_discarded_file_takes_the_next_page_and_keeps_nothing_of_the_last(tmp_path, side):
    cache, folder = PageCache(Settings(home=tmp_path)), tmp_path / "decoded"
    cache.put("first", page(60, 1))
    cache.put("in use", page(60, 2))
    in_use = cache.get("in use")
    cache.discard("first")
    cache.put("next", page(side, 3))

    assert cache.get("first") is None
    assert np.array_equal(cache.get("next"), page(side, 3))
    assert np.array_equal(in_use, page(60, 2))
    assert {path.name: path.stat().st_mode & 0o777 for path in folder.iterdir()} == {"in use": 0o600, "next": 0o600}


def test_a_sweep_removes_the_spares_and_leaves_the_pages_in_use(tmp_path):
    cache = PageCache(Settings(home=tmp_path))
    for key in ("done", "in use"):
        cache.put(key, page(8, 1))
    cache.discard("done")
    cache.sweep()
    assert [path.name for path in (tmp_path / "decoded").iterdir()] == ["in use"]
