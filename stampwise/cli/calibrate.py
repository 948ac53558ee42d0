"""`stampwise calibrate`."""

from collections.abc import Iterator

import click

from ..authenticity.calibration import Example, Rates, calibrate, examples_on
from ..store import Store
from ..store.calibration import adopt, site_check
from ..store.corrections import confirmed_stamps
from ..store.images import page_image
from ..wording import counted
from .settings import load_settings
from .site import open_site
from .terminal import command

_ROWS = ("Ink called ink", "Ink called a copy", "Copies caught", "Copies called ink")


def _examples(store: Store) -> Iterator[Example]:
    for page, stamps, confirmed in confirmed_stamps(store):
        if (image := page_image(store, page)) is not None:
            yield from examples_on(page, image, stamps, confirmed)


def _print_rates(before: Rates, after: Rates) -> None:
    click.echo(f"{'':20}{'Now':>8}{'Fitted':>8}")
    for name, now, fitted in zip(_ROWS, before, after, strict=True):
        click.echo(f"{name:20}{now:8.1%}{fitted:8.1%}")


def calibrate_site(*, reset: bool) -> None:
    with open_site(load_settings(), needs_broker=False) as site:
        if reset:
            adopt(site.store, None)
            click.echo(f"The shipped check is in use. `{command()} reprocess` applies it to stored pages.")
            return
        examples = list(_examples(site.store))
        try:
            result = calibrate(examples, site_check(site.store))
        except ValueError as error:
            raise click.ClickException(str(error)) from None
        copies, simulated = sum(each.is_copy for each in examples), sum(each.simulated for each in examples)
        click.echo(
            f"Cross-validated on {counted(len(examples) - copies, 'inked stamp')}, "
            f"{counted(copies - simulated, 'confirmed reprint')} and {counted(simulated, 'simulated one')}:"
        )
        _print_rates(result.before, result.after)
        if result.after.beat(result.before):
            adopt(site.store, result.check)
            click.echo(f"The fitted check is now in use. `{command()} reprocess` applies it to stored pages.")
        else:
            click.echo("The fitted check is no better, so nothing has changed.")
