"""What `graphtrans.open` returns."""

from graphtrans.api import (
    align,
    browse,
    build,
    download,
    embed,
    evaluate,
    explain,
    export,
    gaps,
    info,
    load,
    neo4j,
    query,
    review,
    score,
    senses,
    train,
    translate,
    triangulate,
)
from graphtrans.api.handle import Handle


class Workspace(Handle):
    """Each verb is the function of that name in graphtrans.api, with this workspace as its first argument."""

    download = download.download
    build = build.build
    unload = load.unload
    load = load.load
    embed = embed.embed
    align = align.align
    train = train.train
    translate = translate.translate
    senses = senses.senses
    score = score.score
    export = export.export
    import_verdicts = review.import_verdicts
    review = review.review
    explain = explain.explain
    sample = evaluate.sample
    evaluate = evaluate.evaluate
    audit_gaps = gaps.audit_gaps
    audit_pivots = triangulate.audit_pivots
    triangulate = triangulate.triangulate
    query = query.query
    info = info.info
    browse = browse.browse
    neo4j_start = neo4j.neo4j_start
    neo4j_stop = neo4j.neo4j_stop
    neo4j_status = neo4j.neo4j_status
    neo4j_connect = neo4j.neo4j_connect
    neo4j_disconnect = neo4j.neo4j_disconnect
    neo4j_dump = neo4j.neo4j_dump
