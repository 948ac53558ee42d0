"""Rules about stamps that were compared with other stamps: clones, and references."""

from collections import defaultdict
from collections.abc import Iterator

from ..authenticity.outcomes import Check, Twin, deciding
from ..report import Region
from .case import Case
from .finding import Counterpart, Finding


def cloned_stamp(case: Case) -> Iterator[Finding]:
    """One for each two pages. Nothing tells the original from its copy, so both cases get it."""
    by_pages: dict[tuple[int, ...], list[Twin]] = defaultdict(list)
    for twin in case.comparisons.twins:
        if twin.agreement.apart:
            by_pages[tuple(sorted((twin.region.page, twin.other.page)))].append(twin)
    for pages, twins in by_pages.items():
        others = dict.fromkeys(Counterpart(twin.case, twin.other) for twin in twins if twin.case)
        message = (
            f"{'A stamp and one in another case' if others else 'Two stamps'} agree down to the flaws in their ink, "
            "as no two true impressions do. One was copied from the other, or both from a third."
        )
        yield Finding.of("cloned-stamp", message, [twin.region for twin in twins], about=pages).against(*others)


def uncompared_stamp(case: Case) -> Iterator[Finding]:
    if others := case.comparisons.lost_suspects:
        message = (
            "A stamp resembles one in another case, whose stored scan cannot be read. "
            "It is not known whether one is a copy of the other."
        )
        yield Finding.of("needs-reading", message, (), about="clones").against(*others)


def differs_from_reference(case: Case) -> Iterator[Finding]:
    """One for each page and reference."""
    by_stamp: dict[Region, list[Check]] = defaultdict(list)
    for check in case.comparisons.checks:
        by_stamp[check.region].append(check)
    differing: dict[tuple[int, int], list[Check]] = defaultdict(list)
    for check in map(deciding, by_stamp.values()):
        if check.comparison.verdict == "differs":
            differing[check.region.page, check.reference].append(check)
    for (page, reference), checks in differing.items():
        subject = "A stamp differs" if len(checks) == 1 else f"{len(checks)} stamps differ"
        message = " ".join([f"{subject} from reference {reference}.", *checks[0].comparison.faults])
        yield Finding.of("differs-from-reference", message, [each.region for each in checks], about=(page, reference))
