"""The qualifiers that change what an OBO clause means, by sections 5.2.2 and 5.3 of OBO 1.4."""

from collections.abc import Mapping


def caveat(qualifiers: Mapping[str, str]) -> str:
    """Why a clause gives no edge, or "" if it holds for every member of its class."""
    if "gci_relation" in qualifiers or "gci_filler" in qualifiers:
        return "with gci_relation"
    if qualifiers.keys() & {"cardinality", "minCardinality", "maxCardinality"}:
        least = qualifiers.get("cardinality") or qualifiers.get("minCardinality", "0")
        return "with a cardinality that allows none" if not least.strip("0") else ""
    if qualifiers.get("all_only") == "true" and qualifiers.get("all_some") != "true":
        return "with all_only"
    return ""
