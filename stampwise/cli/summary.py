"""What `audit` prints at the end."""

import click

from ..store import Store
from ..store.batches import Summary
from ..store.cases import load_case
from ..store.queue import Filters, QueuedCase, case_queue
from ..wording import counted
from .terminal import command, visible, wrapped

CASES_SHOWN = 15
FINDINGS_SHOWN = 3
COLOURS = {"flagged": "red", "incomplete": "yellow", "clear": "green"}
INDENT = " " * 12


def print_summary(store: Store, batch_id: int, summary: Summary) -> None:
    cases = sum(summary.states.values())
    states = ", ".join(f"{count:,} {state}" for state, count in summary.states.items())
    sent_before = f" ({summary.pages_sent_before:,} sent before)" if summary.pages_sent_before else ""
    click.secho(
        f"Batch {batch_id}: {counted(summary.pages, 'page')}{sent_before} in {counted(cases, 'case')}: {states}.\n",
        bold=True,
    )
    for case in case_queue(store, Filters(batch_id=batch_id), limit=CASES_SHOWN).cases:
        _print_case(store, case)
    if cases > CASES_SHOWN:
        click.echo(f"{INDENT}and {cases - CASES_SHOWN:,} more")
        if summary.findings:
            click.echo("\nCases with each finding:")
        for code, count in summary.findings.items():
            click.echo(f"{count:>10,}  {code}")
    click.echo(f"\nReview them with `{command()} serve`, or print them with `{command()} export --batch {batch_id}`.")


def _print_case(store: Store, case: QueuedCase) -> None:
    facts = [case.holder_name, case.nationality, counted(case.page_count, "page")]
    heading = f"case {case.id}, {case.name}: {', '.join(filter(None, facts))}"
    click.echo(click.style(case.state.ljust(len(INDENT)), fg=COLOURS.get(case.state)) + visible(heading))
    stored = load_case(store, case.id) if case.finding_codes else None
    findings = sorted(stored.findings, key=lambda finding: not finding.is_suspicion) if stored else []
    for finding in findings[:FINDINGS_SHOWN]:
        click.echo(wrapped(f"{finding.code}: {finding.message}", INDENT + "- "))
    if len(findings) > FINDINGS_SHOWN:
        click.echo(f"{INDENT}- and {len(findings) - FINDINGS_SHOWN:,} more")
