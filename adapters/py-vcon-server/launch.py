"""Start py-vcon-server as published, on a stand-in for Redis and without the processors that need models or clouds."""

import os
import pkgutil
import runpy
from threading import Thread

from fakeredis import TcpFakeServer
from fakeredis._clients import _tcp_server

LEFT_OUT = {f"py_vcon_server.processor.{name}" for name in ("whisper_base", "text_pii_redactor", "deepgram", "openai")}

# Redis sends a document as a bulk string. fakeredis sends it as one line, which the client cannot read past 64 KiB.
encode = _tcp_server.encode_reply
_tcp_server.encode_reply = lambda value, protocol, nested=False: encode(value, protocol, nested or len(str(value)) > 99)
redis = TcpFakeServer(("127.0.0.1", 0), server_type="redis")
Thread(target=redis.serve_forever, daemon=True).start()
os.environ["VCON_STORAGE_URL"] = f"redis://127.0.0.1:{redis.server_address[1]}"

# It has no setting that leaves a processor out.
iter_modules = pkgutil.iter_modules
pkgutil.iter_modules = lambda *args, **kwargs: (m for m in iter_modules(*args, **kwargs) if m.name not in LEFT_OUT)
runpy.run_module("py_vcon_server", run_name="__main__")
