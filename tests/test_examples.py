"""The example passports, through the real command, servers, workers and models."""

from pathlib import Path

EXAMPLES = Path(__file__).parents[1] / "examples"

EXPECTED = {
    "MARROWBY": ("clear", [], [("2019-04-12", "2019-04-27", 16), ("2022-07-08", "2022-07-30", 23)]),
    "TESKERVANE": ("flagged", ["overstay"], [("2021-09-04", "2021-09-19", 16), ("2023-03-02", "2023-07-11", 132)]),
    "OLLENDRIA": ("incomplete", ["missing-exit"], [("2022-05-06", None, None), ("2022-06-14", "2022-06-25", 12)]),
    "BRUNNAQUEL": ("flagged", ["copied-stamp"], [("2021-10-01", "2021-10-16", 16), ("2023-05-19", "2023-06-03", 16)]),
    "HAVRISKOLD": ("flagged", ["mrz-check-failed", "mrz-differs-from-print"], [("2019-08-22", "2019-09-05", 15)]),
}


def test_each_example_gets_exactly_its_findings_and_trips(user):
    assert user.run("audit", EXAMPLES).returncode == 0

    cases = user.cases()
    assert len(cases) == len(EXPECTED)
    assert {
        case["pages"][0]["mrz"]["surname"]: (
            case["state"],
            [finding["code"] for finding in case["findings"]],
            [(trip["entered"], trip["left"], trip["days"]) for trip in case["trips"] if trip["area"] == "Schengen"],
        )
        for case in cases
    } == EXPECTED
    (clean,) = (case for case in cases if case["state"] == "clear")
    abroad = [(trip["area"], trip["entered"], trip["left"]) for trip in clean["trips"] if trip["area"] != "Schengen"]
    assert abroad == [("CAN", "2019-11-03", None), ("MEX", "2023-02-17", None)]
    stamps = [stamp for case in cases for page in case["pages"] for stamp in page["stamps"]]
    assert [stamp["date"] for stamp in stamps if stamp["authenticity"] == "copy"] == ["2023-05-19"]
