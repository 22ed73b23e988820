"""Puts TLS in front of a loopback server, for one client: tls_relay.py LISTENING_PORT SERVER_PORT PEM."""

import contextlib
import select
import socket
import ssl
import sys

context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
context.load_cert_chain(sys.argv[3])
with socket.create_server(("127.0.0.1", int(sys.argv[1]))) as listener:
    listener.settimeout(30)
    client = context.wrap_socket(listener.accept()[0], server_side=True)
server = socket.create_connection(("127.0.0.1", int(sys.argv[2])))
with contextlib.suppress(OSError):
    while ready := select.select([client, server], [], [], 30)[0]:
        data = ready[0].recv(65536)
        if not data:
            break
        (server if ready[0] is client else client).sendall(data)
