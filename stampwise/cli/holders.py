"""The cases whose stamps `trips` lists together. Passports that came in separate folders are separate cases."""

from collections.abc import Iterable, Sequence
from itertools import product

import click

from ..mrz import Zone
from ..screening.holders import differences, person_key
from ..store import Store
from ..store.cases import StoredCase, load_case
from ..store.queue import search_cases
from ..wording import joined
from .errors import SetupError

NAMESAKES_TRIED = 20


def cases_of_one_holder(store: Store, case_ids: Iterable[int]) -> list[StoredCase]:
    """Refuses cases that are surely two people's. A surname may have changed between two passports."""
    cases: list[StoredCase] = []
    for case_id in dict.fromkeys(case_ids):
        if (case := load_case(store, case_id)) is None:
            raise click.BadParameter(f"there is no case {case_id}.", param_hint="CASE")
        if case.state == "processing":
            raise SetupError(f"Case {case_id} is still being read. Try again when its batch is done.")
        for other in cases:
            for zones in product(_data_zones(other), _data_zones(case)):
                if (differing := differences(*zones)) not in ([], ["surname"]):
                    raise click.UsageError(f"Cases {other.id} and {case.id} differ in the {joined(differing)}.")
        cases.append(case)
    return cases


def further_cases(store: Store, cases: Sequence[StoredCase]) -> list[int]:
    """The ids of others with the same name, date of birth, sex and nationality."""
    people = {person_key(zone) for case in cases for zone in _data_zones(case)} - {None}
    names = {case.holder.name for case in cases if case.holder}
    namesakes = {each.id for name in names for each in search_cases(store, name, limit=NAMESAKES_TRIED)}
    others = (load_case(store, case_id) for case_id in sorted(namesakes - {case.id for case in cases}))
    return [other.id for other in others if other and people.intersection(map(person_key, _data_zones(other)))]


def _data_zones(case: StoredCase) -> list[Zone]:
    return [zone for booklet in case.booklets if (zone := booklet.for_rules().zone)]
