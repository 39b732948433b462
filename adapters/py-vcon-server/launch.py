"""Start py-vcon-server as published, without the processors that need models or clouds."""

import os
import pkgutil
import runpy
import sys

from redis import Redis, RedisError, ResponseError

LEFT_OUT = {f"py_vcon_server.processor.{name}" for name in ("whisper_base", "text_pii_redactor", "deepgram", "openai")}

# Asks Redis for a document first, so that a set-up fault gets one line in place of the server's traceback.
try:
    with Redis.from_url(os.environ["VCON_STORAGE_URL"], socket_timeout=10) as redis:
        redis.json().get("vcon-conformance")
except ResponseError as error:
    sys.exit(f"The Redis at PY_VCON_SERVER_REDIS_URL does not take JSON.GET. It needs the module RedisJSON: {error}")
except (RedisError, ValueError) as error:
    sys.exit(f"There is no usable Redis at PY_VCON_SERVER_REDIS_URL: {error}")

# It has no setting that leaves a processor out.
iter_modules = pkgutil.iter_modules
pkgutil.iter_modules = lambda *args, **kwargs: (m for m in iter_modules(*args, **kwargs) if m.name not in LEFT_OUT)
runpy.run_module("py_vcon_server", run_name="__main__")
