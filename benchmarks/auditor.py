"""What an auditor and a client of the API ask of the large archive."""

import random
from collections.abc import Callable
from datetime import date, timedelta
from functools import partial
from typing import Any

from .invented_cases import NATIONALITIES
from .itineraries import MEMBERS, OTHERS
from .large_archive import CASES_PER_BATCH
from .visiting import Visitor

FINDINGS = ("overstay", "copied-stamp", "entry-refused", "needs-reading", "watchlist-match")

Timed = Callable[[], object]


class Auditor(Visitor):
    """Each method that returns a `Timed` chooses what to ask for. Only the asking is timed."""

    def __init__(self, address: str, cases: int) -> None:
        super().__init__(address)
        self.cases, self.chance = cases, random.Random(0)

    def steps(self) -> dict[str, Callable[[], Timed]]:
        return {
            "Queue": lambda: partial(self.get, "/"),
            "Queue, a later page": lambda: partial(self.get, "/", after=f"3000000_{self._case_id()}"),
            "Queue, one to three filters": lambda: partial(self.get, "/", **self._filters("batch_id")),
            "Search": lambda: partial(self.post, "/search", data={"q": self._sought()}),
            "Search, one to three filters": lambda: partial(
                self.post, "/search", params=self._filters("batch_id"), data={"q": self._sought()}
            ),
            "Next case": lambda: partial(self.post, "/next"),
            "Case": lambda: partial(self.get, f"/cases/{self._case_id()}"),
            "Correction, and the case with its new findings": self._correction,
            "Report": lambda: partial(self.get, f"/cases/{self._case_id()}/report"),
            "Batch": lambda: partial(self.get, f"/batches/{self._batch_id()}"),
            "Batches": lambda: partial(self.get, "/batches"),
            "Overview": lambda: partial(self.get, "/overview", span=self.chance.choice(["hour", "day", "month"])),
            "API: list with filters": lambda: partial(self.get, "/api/v1/cases", **self._filters("batch")),
            "API: poll a batch": lambda: partial(self.get, f"/api/v1/batches/{self._batch_id()}"),
            "API: fetch a case": lambda: self._case,
            "API: correct": self._api_correction,
            "API: decide": self._api_decision,
        }

    def _case_id(self) -> int:
        return self.chance.randint(1, self.cases)

    def _batch_id(self) -> int:
        return self.chance.randint(1, self.cases // CASES_PER_BATCH)

    def _case(self) -> Any:
        return self.get(f"/api/v1/cases/{self._case_id()}").json()

    def _filters(self, batch: str) -> dict[str, Any]:
        filters = {
            "state": self.chance.choice(["flagged", "incomplete", "clear", "decided"]),
            "finding": self.chance.choice(FINDINGS),
            batch: self._batch_id(),
            "nationality": self.chance.choice(NATIONALITIES),
            "visited": self.chance.choice([*MEMBERS, *OTHERS]),
            "added_from": date.today() - timedelta(self._batch_id()),
        }
        return dict(self.chance.sample(list(filters.items()), self.chance.randint(1, 3)))

    def _sought(self) -> str:
        """A stored holder's surname, its beginning, the whole name, the same with a slip, or the number."""
        holder = self._case()["holder"]
        surname, name = holder["surname"], f"{holder['given_names']} {holder['surname']}"
        slip = self.chance.randrange(len(name))
        return self.chance.choice(
            [surname, surname[:3], name, name[:slip] + name[slip + 1 :], holder["document_number"]]
        )

    def _stamp(self) -> tuple[Any, dict[str, Any]]:
        """A case, and a correction that gives one of its stamps another date."""
        case = self._case()
        page = self.chance.choice(case["pages"][1:])
        values = {"date": str(date(2020, 1, 1) + timedelta(self.chance.randrange(1000)))}
        return case, {"type": "stamp", "page": page["id"], "box": page["stamps"][0]["box"], "values": values}

    def _correction(self) -> Timed:
        case, change = self._stamp()
        path = f"/cases/{case['id']}/pages/{change['page']}/{'-'.join(map(str, change['box']))}/stamp"
        unchanged = {"kind": "crossing", "country": "FRA", "direction": "exit", "mode": "air", "confirmed": ""}
        form = {"version": case["version"], **unchanged, **change["values"]}
        return lambda: self.get(self.post(path, data=form).headers["Location"])

    def _api_correction(self) -> Timed:
        case, change = self._stamp()
        body = {"version": case["version"], "change": change}
        return partial(self.post, f"/api/v1/cases/{case['id']}/corrections", json=body)

    def _api_decision(self) -> Timed:
        case = self._case()
        body = {"version": case["version"], "verdict": "cleared"}
        return partial(self.post, f"/api/v1/cases/{case['id']}/decision", json=body)
