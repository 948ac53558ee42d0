"""How fast passwords may be guessed."""

from dataclasses import dataclass

from flask import Flask, current_app, request
from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import MovingWindowRateLimiter

MINUTES = 5
FOR_A_NAME = RateLimitItemPerMinute(5, MINUTES)
FOR_AN_ADDRESS = RateLimitItemPerMinute(50, MINUTES)
TOO_MANY = f"Too many attempts. Try again in {MINUTES} minutes."


@dataclass(frozen=True)
class Guess:
    limiter: MovingWindowRateLimiter
    address: str
    name: str

    def settle(self, *, right: bool) -> None:
        """Only wrong guesses count against an address, which a whole office may share."""
        if right:
            self.limiter.clear(FOR_A_NAME, self.address, self.name)
        else:
            self.limiter.hit(FOR_AN_ADDRESS, self.address)


def init_app(app: Flask) -> None:
    app.extensions["throttle"] = MovingWindowRateLimiter(MemoryStorage())


def guess(name: str) -> Guess | None:
    """None if there have been too many. It counts before the password is checked, so parallel requests gain nothing."""
    limiter, address, name = current_app.extensions["throttle"], str(request.remote_addr), name.casefold()
    # A name is counted for each address, so that a stranger cannot lock its owner out.
    admitted = limiter.test(FOR_AN_ADDRESS, address) and limiter.hit(FOR_A_NAME, address, name)
    return Guess(limiter, address, name) if admitted else None
