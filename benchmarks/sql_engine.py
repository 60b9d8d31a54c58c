"""Runs SQL in DuckDB or ClickHouse, each in a Node.js process that lasts for the whole benchmark."""

import functools
import json
import os
import re
import subprocess
from pathlib import Path
from typing import Any


class QueryError(Exception):
    """The engine refused or failed a query."""


class SqlEngine:
    def __init__(self, name: str) -> None:
        server = Path(os.environ["SLUICE_SQL_PEERS"]) / "server.js"
        self.process = subprocess.Popen(["node", server, name], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.version = self.read_reply()["version"]

    def read_reply(self) -> dict[str, Any]:
        assert self.process.stdout
        reply = json.loads(self.process.stdout.readline())
        if "error" in reply:
            raise QueryError(reply["error"])
        return reply

    def run_sql(self, sql: str, paths: dict[str, Path], config: dict[str, str] | None = None) -> float:
        """Returns the seconds that the engine took. `$name` in `sql` stands for `paths[name]`."""
        bound = re.sub(r"\$(in\d+|out)\b", lambda match: "'" + str(paths[match[1]]).replace("'", "''") + "'", sql)
        print(json.dumps({"sql": bound, "config": config or {}}), file=self.process.stdin, flush=True)
        return self.read_reply()["seconds"]


get_engine = functools.cache(SqlEngine)
