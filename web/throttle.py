"""How fast passwords may be guessed.

Redis counts for all web processes together. Each also counts for itself, so a lost or wiped Redis lifts no limit.
"""

import hmac
import re
from collections.abc import Callable
from dataclasses import dataclass

from flask import Flask, current_app, request
from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage, RedisStorage
from limits.strategies import MovingWindowRateLimiter
from redis import RedisError

MINUTES = 5
FOR_A_NAME = RateLimitItemPerMinute(5, MINUTES)
FOR_AN_ADDRESS = RateLimitItemPerMinute(50, MINUTES)
TOO_MANY = f"Too many attempts. Try again in {MINUTES} minutes."
REDIS_SECONDS = 2


@dataclass(frozen=True)
class Guess:
    address: str
    name: str

    def settle(self, *, right: bool) -> None:
        """Only wrong guesses count against an address, which a whole office may share."""
        if right:
            _ask_limiters(lambda limiter: limiter.clear(FOR_A_NAME, self.address, self.name))
        else:
            _ask_limiters(lambda limiter: limiter.hit(FOR_AN_ADDRESS, self.address))


def init_app(app: Flask) -> None:
    url = re.sub(r"^redis\+socket:([^?]*).*", r"unix:\1", str(app.extensions["store"].settings.broker_url))
    shared = RedisStorage(
        url, key_prefix="stampwise:guesses", socket_connect_timeout=REDIS_SECONDS, socket_timeout=REDIS_SECONDS
    )
    app.extensions["throttle"] = [MovingWindowRateLimiter(storage) for storage in (MemoryStorage(), shared)]


def guess(name: str) -> Guess | None:
    """None if there have been too many. It counts before the password is checked, so parallel requests gain nothing."""
    address, name = _disguised(str(request.remote_addr)), _disguised(name.casefold())
    # A name is counted for each address, so that a stranger cannot lock its owner out.
    answers = _ask_limiters(lambda each: each.test(FOR_AN_ADDRESS, address) and each.hit(FOR_A_NAME, address, name))
    return Guess(address, name) if all(answers) else None


def _ask_limiters(ask: Callable[[MovingWindowRateLimiter], object]) -> list[object]:
    own, shared = current_app.extensions["throttle"]
    answers = [ask(own)]
    try:
        answers.append(ask(shared))
    except RedisError as error:
        current_app.logger.warning("Redis fails with %s, so this process counts guesses alone.", type(error).__name__)
    return answers


def _disguised(text: str) -> str:
    """What is typed as a name may be a password, and Redis is to hold nothing personal."""
    return hmac.new(current_app.config["SECRET_KEY"].encode(), f"guess {text}".encode(), "sha256").hexdigest()
