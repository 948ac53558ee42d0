"""A worker that reaches the servers over TCP, in a new network namespace. SIGUSR1 cuts it off, and SIGUSR2 ends that.

The namespace has only its loopback link, on which relays lead to the servers' sockets. With the link down, open
connections hang and new ones fail, as they do on a machine that has lost its network.
"""

import asyncio
import fcntl
import os
import signal
import socket
import struct
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path

from stampwise.cli.servers import postgres, valkey

SIOCGIFFLAGS, SIOCSIFFLAGS, IFF_UP = 0x8913, 0x8914, 1
_REQUEST = struct.Struct("16sH22x")


def _link(operation: int, flags: int = 0) -> int:
    with socket.socket() as any_socket:
        return int(_REQUEST.unpack(fcntl.ioctl(any_socket, operation, _REQUEST.pack(b"lo", flags)))[1])


async def _pump(source: asyncio.StreamReader, sink: asyncio.StreamWriter) -> None:
    with suppress(OSError):
        while data := await source.read(2**16):
            sink.write(data)
            await sink.drain()
    sink.close()


async def _relay(path: Path, from_client: asyncio.StreamReader, to_client: asyncio.StreamWriter) -> None:
    try:
        from_server, to_server = await asyncio.open_unix_connection(path)
    except OSError:
        to_client.close()
    else:
        await asyncio.gather(_pump(from_client, to_server), _pump(from_server, to_client))


async def _listen(path: Path) -> int:
    server = await asyncio.start_server(partial(_relay, path), "127.0.0.1", 0)
    return int(server.sockets[0].getsockname()[1])


async def main(sockets: Path, command: list[str]) -> None:
    if _link(SIOCGIFFLAGS) & IFF_UP:
        sys.exit("This network namespace is in use. Only a new one may be cut off.")
    _link(SIOCSIFFLAGS, IFF_UP)
    loop = asyncio.get_running_loop()
    loop.add_signal_handler(signal.SIGUSR1, _link, SIOCSIFFLAGS, 0)
    loop.add_signal_handler(signal.SIGUSR2, _link, SIOCSIFFLAGS, IFF_UP)
    database, broker = await _listen(sockets / f".s.PGSQL.{postgres.PORT}"), await _listen(sockets / valkey.SOCKET)
    urls = {
        "STAMPWISE_DATABASE_URL": f"postgresql://{postgres.ROLE}@127.0.0.1:{database}/postgres",
        "STAMPWISE_BROKER_URL": f"redis://127.0.0.1:{broker}/0",
    }
    worker = await asyncio.create_subprocess_exec(*command, env=os.environ | urls)
    loop.add_signal_handler(signal.SIGTERM, worker.terminate)
    await worker.wait()


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1]), sys.argv[2:]))
