"""How fast passwords may be guessed."""

from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import MovingWindowRateLimiter


class LoginThrottle:
    """Counts attempts before the password is checked, so that parallel requests gain nothing."""

    MINUTES = 5
    FOR_A_NAME = RateLimitItemPerMinute(5, MINUTES)
    FOR_AN_ADDRESS = RateLimitItemPerMinute(50, MINUTES)

    def __init__(self) -> None:
        self._limiter = MovingWindowRateLimiter(MemoryStorage())

    def admit(self, address: str, name: str) -> bool:
        # A name is counted for each address, so that a stranger cannot lock its owner out.
        hit = self._limiter.hit
        return hit(self.FOR_AN_ADDRESS, address) and hit(self.FOR_A_NAME, address, name.casefold())

    def forgive(self, address: str, name: str) -> None:
        self._limiter.clear(self.FOR_A_NAME, address, name.casefold())
