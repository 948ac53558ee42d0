"""`stampwise account`: the way back in for a locked-out administrator."""

import click

from ..store import accounts
from .settings import load_settings
from .site import open_site
from .terminal import command, say


def print_accounts() -> None:
    with open_site(load_settings(), needs_broker=False) as site:
        for account in accounts.list_accounts(site.store):
            click.echo(f"{account.name}\t{account.role}\t{account.standing}")


def reset_account(name: str) -> None:
    settings = load_settings()
    with open_site(settings, needs_broker=False) as site:
        user = accounts.find_user(site.store, name) if name.isprintable() else None
        if user is None:
            raise click.BadParameter(f"there is no such account. See {command()} account list.", param_hint="NAME")
        token = accounts.reset_password(site.store, user.id, by=None)
    say(f"The old password, the sessions and the API tokens have ended. With {command()} serve running, open:")
    click.echo(f"{settings.dashboard_address(settings.port)}/welcome/{token}")
