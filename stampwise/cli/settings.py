"""The settings, with their faults as a command's errors."""

from ..settings import Settings, SettingsError
from .errors import SetupError


def load_settings() -> Settings:
    try:
        return Settings.load()
    except SettingsError as error:
        raise SetupError(str(error)) from None
