"""An answer's paths and signals in words, for the terminal and the HTML page."""

from graphtrans.evaluation.reasons import Answer
from graphtrans.evaluation.routes import Route, Stop

ROUTES_SHOWN = 3
LEAST_SIGNAL = 0.05
LABELS = {"rivals": "other answers"}
SIGNALS_KEY = (
    "Signals are log odds: they add up to the score's, and +0.7 doubles the odds.\n"
    "“Other answers” is the effect of the competition: it is low when a stronger answer exists."
)


def describe(answer: Answer) -> list[tuple[str, str]]:
    """Lines, each with a label that may be empty."""
    lines = []
    for route in answer.routes[:ROUTES_SHOWN]:
        weights = f"weight {route.forward:.2g} there, {route.backward:.2g} back" if route.backward else ""
        lines += [("path", path_text(route)), ("", "; ".join(filter(None, [weights, route.remark])))]
    if rest := answer.routes[ROUTES_SHOWN:]:
        lines.append(
            ("", f"and {len(rest)} more, of weight {sum(route.forward for route in rest):.2g} there")
        )
    if "verdict" in answer.evidence:
        lines.append(("verdict", "you accepted it in a review"))
    elif answer.signals:
        lines += [("path", "" if answer.routes else "none"), ("signals", signals_text(answer.signals))]
    elif not answer.routes:
        lines.append(
            ("evidence", ", ".join(f"{name} {value:.3g}" for name, value in answer.evidence.items()))
        )
    return [line for line in lines if line[1]]


def path_text(route: Route) -> str:
    """Arrows point as the edges do: both words link to their articles."""
    own = {route.stops[0].lang, route.stops[-1].lang}
    text = route.stops[0].label
    for (start, end), kind, count in zip(route.hops, route.types, route.counts, strict=True):
        links = f"{count:,}×" if count else "title"
        anchor = f"←{links}─" if start.kind == "Article" else f"─{links}→"
        arrow = {"ANCHOR": anchor, "INTERWIKI": "⇔", "TRANSLATES": "→", "": "≈"}[kind]
        text += f" {arrow} {_name(end, own)}"
    return text


def signals_text(signals: dict[str, float]) -> str:
    """The strongest first, and the starting point last."""
    named = {name: value for name, value in signals.items() if name != "base" and abs(value) >= LEAST_SIGNAL}
    parts = [
        *sorted(named.items(), key=lambda item: -abs(item[1])),
        *[("base", signals.get("base", 0))] * ("base" in signals),
    ]
    return ", ".join(f"{LABELS.get(name, name)} {value:+.1f}" for name, value in parts)


def _name(stop: Stop, own: set[str]) -> str:
    return f"[{stop.label}]" if stop.kind == "Article" else stop.label if stop.lang in own else stop.id
