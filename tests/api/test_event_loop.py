import re
import signal
import socket
import struct
import subprocess
import sys

import httpx
import pytest
import stand_in_proactor


@pytest.mark.skipif(sys.platform != "linux", reason="the stand-in needs Linux's sockets")
@pytest.mark.slow
def test_on_windows_a_phone_that_hangs_up_as_it_connects_shuts_nobody_out():
    command = [sys.executable, stand_in_proactor.__file__, "serve", "--port", "0", "--read-only-api"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            port = next(found[1] for line in server.stdout if (found := re.search(r"http://[\d.]+:(\d+)", line)))
            server.send_signal(signal.SIGSTOP)  # so that the reset is there before the accept
            for _ in range(3):
                with socket.create_connection(("127.0.0.1", port)) as phone:
                    phone.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            server.send_signal(signal.SIGCONT)
            assert httpx.get(f"http://127.0.0.1:{port}/healthz", timeout=120, trust_env=False).status_code == 200
            server.terminate()
            assert (server.wait(120), server.stdout.read().count("An accept failed")) == (0, 3)
        finally:
            server.kill()
