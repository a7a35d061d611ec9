"""Listens on this machine in the four ways that submissions/prying.c tries, until it is killed.

It writes its process and its port to the file `listening`.
"""
import os
import signal
import socket
from pathlib import Path

tcp, udp = (socket.socket(socket.AF_INET, kind) for kind in (socket.SOCK_STREAM, socket.SOCK_DGRAM))
stream, datagram = (
    socket.socket(socket.AF_UNIX, kind) for kind in (socket.SOCK_STREAM, socket.SOCK_DGRAM)
)
tcp.bind(("127.0.0.1", 0))
udp.bind(tcp.getsockname())
stream.bind("stream")
datagram.bind("datagram")
tcp.listen()
stream.listen()
Path("listening").write_text(f"{os.getpid()} {tcp.getsockname()[1]}")
signal.pause()
