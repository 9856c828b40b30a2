"""Run the sandbox alone: python -m playground.sandbox --port 8100 --key KEY"""

import argparse
import asyncio
import contextlib
from pathlib import Path

from playground.sandbox import Sandbox


async def serve(port: int, key: str, folder: Path | None) -> None:
    sandbox = Sandbox(key=key, folder=folder)
    try:
        print(await sandbox.start(port), flush=True)
        await asyncio.Event().wait()
    finally:
        await sandbox.stop()


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m playground.sandbox", description="A simulated Gemini API.")
    parser.add_argument("--port", type=int, default=0, help="port on 127.0.0.1 (default: any free one)")
    parser.add_argument("--key", required=True, help="the API key that clients must send")
    parser.add_argument("--folder", type=Path, help="where to keep interactions and webhooks (default: in memory)")
    options = parser.parse_args()
    try:
        with contextlib.suppress(KeyboardInterrupt):
            asyncio.run(serve(options.port, options.key, options.folder))
    except (OSError, OverflowError) as error:
        if getattr(error, "filename", None):
            parser.exit(1, f"Cannot use the folder: {error}. Choose another with --folder.\n")
        parser.exit(1, f"Cannot listen on port {options.port}: {error}. Choose another with --port.\n")


if __name__ == "__main__":
    main()
