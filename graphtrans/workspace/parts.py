"""The names of the parts that are trained or fitted. Asking for one by its name imports no library."""


def vectors_part(lang: str) -> str:
    return f"vectors/{lang}"


def encoder_part(lang: str) -> str:
    return f"encoder/{lang}"


def senses_part(lang: str) -> str:
    return f"senses/{lang}"


def map_parts(source: str, target: str) -> tuple[str, str]:
    """This direction's own map, and that of the reverse, which serves it too."""
    return f"map/{source}-{target}", f"map/{target}-{source}"


def ranker_part(source: str, target: str) -> str:
    return f"ranker/{source}-{target}"


def inferred_part(source: str, target: str) -> str:
    return f"inferred/{source}-{target}"
