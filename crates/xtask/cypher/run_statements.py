"""Runs a JSON list of statements on a new LadybugDB in memory, and prints each one's rows or error."""

import json
import sys
from pathlib import Path
from typing import Any

import ladybug


def run(connection: ladybug.Connection, cypher: str, params: dict[str, Any]) -> object:
    try:
        result = connection.execute(cypher, params)
    except RuntimeError as error:
        return str(error)
    return (result[0] if isinstance(result, list) else result).get_all()


def main() -> None:
    statements = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
    database = ladybug.Database(buffer_pool_size=2 << 30, max_db_size=8 << 30)
    connection = ladybug.Connection(database)
    results = [run(connection, it["cypher"], it["params"]) for it in statements]
    # A sum of integers comes as a decimal.
    json.dump(results, sys.stdout, default=float)


if __name__ == "__main__":
    main()
