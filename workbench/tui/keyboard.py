"""Keys take effect in the order typed, even when a slow link delivers many at once.

Textual sends a key to whatever has the focus when it arrives. In a burst, the text meant for a
prompt would then reach the page beneath it, as commands.
"""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable

from textual.app import App
from textual.events import Event
from textual.message_pump import MessagePump

_SECONDS_BETWEEN_TRIES = 0.01


class Keyboard:
    def __init__(
        self,
        app: App[None],
        deliver: Callable[[Event], Awaitable[None]],
        must_wait: Callable[[], bool],
    ) -> None:
        self._app, self._deliver, self._must_wait = app, deliver, must_wait
        self._waiting: deque[Event] = deque()

    def add(self, event: Event) -> None:
        self._waiting.append(event)
        if len(self._waiting) == 1:
            self._app.run_worker(self._deliver_all())

    async def _deliver_all(self) -> None:
        while self._waiting:
            while self._app.screen_stack and self._must_wait():
                await asyncio.sleep(_SECONDS_BETWEEN_TRIES)
                await self._settle()
            self._app.call_later(self._deliver, self._waiting[0])
            await self._settle()
            self._waiting.popleft()

    async def _settle(self) -> None:
        """Follow a key from the focus up to the app, and again for whatever it set off."""
        app, before = self._app, None
        await _caught_up(app)
        while app.screen_stack and before is not (focus := app.focused or app.screen):
            before = focus
            for node in focus.ancestors_with_self * 2:
                await _caught_up(node)


async def _caught_up(node: MessagePump) -> None:
    """Wait until a node has handled the messages that it has now, or has closed."""
    reached = asyncio.get_running_loop().create_future()
    # Textual reads each callback's signature, which for a built-in method means parsing its text.
    if node.call_later(lambda: reached.set_result(None)):
        while node.is_attached and not reached.done():
            await asyncio.wait([reached], timeout=_SECONDS_BETWEEN_TRIES)
