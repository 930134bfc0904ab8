"""How every benchmark reports a target."""


def verdict(met: bool) -> str:
    return "met" if met else "MISSED"
