"""Deleting versions that nothing can read any more."""

from semkin.cypher.attachments import carry
from semkin.cypher.connection import Connection
from semkin.cypher.files import enclosed, query
from semkin.cypher.versions import BATCH_ROWS
from semkin.engine.progress import report

EDGE_BATCH = 2 * BATCH_ROWS


def sweep(connection: Connection) -> set[str]:
    """Delete retired versions, and the remains of killed loads. Returns their datasets' names."""
    # A load opens its transaction before it creates its version, so look in the other order.
    loading = connection.write(query("store/loading"), user=connection.username)
    if loading:
        running = connection.write(query("store/running_loads"))
        for [version] in loading:
            if [version] not in running:
                abandon(connection, version)
    retired = connection.write(query("store/retired"))
    for version, _, successor in retired:
        if successor:
            carry(connection, version, successor)
        _delete(connection, version)
    return {name for _, name, _ in retired}


def abandon(connection: Connection, version: str) -> None:
    """Retire a version if it is still loading. After this it takes no writes."""
    connection.write(query("store/abandon"), version=version)


def _delete(connection: Connection, version: str) -> None:
    def delete_some(what: str) -> int:
        cypher = enclosed("store/while_retired", f"store/delete_{what}")
        [[deleted]] = connection.write(cypher, version=version, nodes=BATCH_ROWS, edges=EDGE_BATCH)
        return int(deleted)

    done = 0
    while True:
        report("Sweeping an old version from Neo4j", done)
        # Edges go first and apart, as a few hubs may have more than one transaction can hold.
        if delete_some("edges") < EDGE_BATCH:
            deleted = delete_some("nodes")
            done += deleted
            if deleted < BATCH_ROWS:
                break
    connection.write(query("store/delete_version"), version=version)
