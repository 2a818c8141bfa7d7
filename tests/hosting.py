"""A plain web host on loopback, which sends no special header and can be slowed or taken away."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer


class Host:
    """`asked` lists each request. While `gate` is closed, the large files wait. Those in `lacks` are not found."""

    def __init__(self, folder):
        self.asked, self.gate, self.lacks = [], threading.Event(), ()
        self.takes_away = (
            "delete WebAssembly.Suspending; delete WebAssembly.promising;"  # from the worker, as in Safari
        )
        self.gate.set()
        host = self

        class Handler(SimpleHTTPRequestHandler):
            def log_message(self, *_): ...

            def parse_request(self):
                understood = super().parse_request()
                host.asked.append((self.command, self.path))
                return understood

            def do_GET(self):
                if self.path.endswith(".bin"):
                    host.gate.wait()
                if any(part in self.path for part in host.lacks):
                    return self.send_error(404)
                if not self.path.endswith("/worker.js"):
                    return super().do_GET()
                self.send_response(200)
                self.send_header("Content-Type", "text/javascript")
                self.end_headers()
                self.wfile.write(host.takes_away.encode() + (folder / self.path[1:]).read_bytes())

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder))
        self.origin = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, daemon=True).start()

    def close(self):
        self.gate.set()
        self._server.shutdown()
        self._server.server_close()
