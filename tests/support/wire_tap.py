"""Stands between a browser and the door: it keeps every byte, and can go dead as a phone's network does."""

import asyncio
import contextlib
import threading


class WireTap:
    def __init__(self, port):
        self.sent = []
        """For each connection, all that the door has sent."""
        self._port, self._era, self._dead = port, 0, False
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self._server = self._run(asyncio.start_server(self._connect, "127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self._server.sockets[0].getsockname()[1]}/"

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._run(self._close())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    @property
    def total(self):
        return sum(map(len, self.sent))

    def cut(self):
        """Neither side is told, and the connections so far never pass another byte."""
        self._era, self._dead = self._era + 1, True

    def mend(self):
        self._era, self._dead = self._era + 1, False

    def _run(self, work):
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()

    async def _close(self):
        self._server.close()
        tasks = asyncio.all_tasks() - {asyncio.current_task()}
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def _connect(self, from_browser, to_browser):
        era, kept = self._era, bytearray()

        async def relay(reader, writer, copy):
            with contextlib.suppress(ConnectionError):
                while data := await reader.read(65536):
                    if era == self._era and not self._dead:
                        copy += data
                        writer.write(data)
            if era == self._era and not self._dead:
                writer.close()

        with contextlib.closing(to_browser), contextlib.suppress(OSError, asyncio.CancelledError):
            from_door, to_door = await asyncio.open_connection("127.0.0.1", self._port)
            self.sent.append(kept)
            with contextlib.closing(to_door):
                await asyncio.gather(
                    relay(from_browser, to_door, bytearray()), relay(from_door, to_browser, kept)
                )
