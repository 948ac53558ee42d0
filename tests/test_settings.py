import os
from pathlib import Path

import pytest

from stampwise.settings import PREFIX, Settings, SettingsError, default_home


def load(monkeypatch, **variables):
    for name, value in variables.items():
        monkeypatch.setenv(PREFIX + name, value)
    return Settings.load()


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("WORKERS", "0"),
        ("WORKERS", "many"),
        ("PORT", "70000"),
        ("LEASE_SECONDS", "-1"),
        ("HOME_COUNTRY", "Germny"),
        ("HOME_COUNTRY", "ZZZ"),
        ("TRUSTED_HOSTS", " , "),
        ("DATABASE_URL", "mysql://me:hunter2@db/stampwise"),
        ("BROKER_URL", "amqp://me:hunter2@queue"),
    ],
)
def test_a_wrong_value_names_its_variable_and_no_password(monkeypatch, name, value):
    with pytest.raises(SettingsError, match=f"^{PREFIX}{name}: ") as caught:
        load(monkeypatch, **{name: value})
    assert "hunter2" not in str(caught.value)


def test_one_server_without_the_other_is_refused(monkeypatch):
    with pytest.raises(SettingsError, match="Set both"):
        load(monkeypatch, DATABASE_URL="postgresql://db/stampwise")


def test_an_empty_variable_counts_as_unset(monkeypatch):
    assert load(monkeypatch, DATABASE_URL="", HOME_COUNTRY="") == Settings()


def test_a_child_process_gets_the_same_settings(monkeypatch):
    settings = Settings(
        home=Path("relative"),
        database_url="postgresql://me:hunter2@db/stampwise",
        broker_url="redis://queue",
        home_country="Britain",
        trusted_hosts="a.example, b.example",
        https=True,
    )
    for name, value in settings.environment().items():
        monkeypatch.setenv(name, value)
    assert Settings.load() == settings
    assert (settings.home, settings.home_country) == (Path.cwd() / "relative", "GBR")
    assert settings.trusted_hosts == ("a.example", "b.example")
    assert "hunter2" not in repr(settings)


def test_roots_default_home_is_outside_its_own(monkeypatch):
    monkeypatch.setattr(os, "geteuid", lambda: 0)
    assert not default_home().is_relative_to(Path.home())
