"""The schemes for logs. The peers have none, and use regular expressions."""

from dataclasses import replace

import polars as pl

from workloads import CLICK_LINES, DUCK_LINES, WORKLOADS, Workload, scan_lines

# An event as a line of each form, in DuckDB's SQL.
LINE_FORMS = {
    "logfmt": """format('id={} key={} kind={} time="{}" n={} x={} word={}', id, key, kind, time, n, x, word)""",
    "syslog": "format('{} h{} {}[{}]: {} {} {}', strftime(time, '%b %d %H:%M:%S'), kind, word, n, id, key, x)",
}
line = pl.col("line")


def total_logfmt(path: str) -> pl.LazyFrame:
    return (scan_lines(path).select(line.str.extract(rf" {key}=(\d+)").cast(pl.Int64).alias(key) for key in ("kind", "n"))
            .group_by("kind").agg(pl.len(), pl.sum("n")).sort("kind"))


def count_syslog(path: str) -> pl.LazyFrame:
    time = ("2024 " + line.str.head(15)).str.to_datetime("%Y %b %d %H:%M:%S", cache=False)
    return (scan_lines(path).select(host=line.str.extract(r"^.{16}(\S+)"), month=time.dt.date().dt.truncate("1mo"))
            .group_by("host", "month").len().sort("host", "month"))


LOGS = {
    "access_log_scheme": replace(WORKLOADS["access_log"], command=["benchmarks/logs", "access_log"]),
    "logfmt": Workload(
        ["benchmarks/logs", "logfmt"], ["events"],
        rf"""SELECT regexp_extract(line, ' kind=(\d+)', 1)::INTEGER, count(*), sum(regexp_extract(line, ' n=(\d+)', 1)::INTEGER)
             FROM {DUCK_LINES} GROUP BY 1 ORDER BY 1""",
        total_logfmt, form="logfmt",
        clickhouse=f"""SELECT toInt32(extract(line, ' kind=([0-9]+)')) AS kind, count(*), sum(toInt32(extract(line, ' n=([0-9]+)')))
                       FROM {CLICK_LINES} GROUP BY kind ORDER BY kind"""),
    "syslog": Workload(
        ["benchmarks/logs", "syslog"], ["events"],
        rf"""SELECT regexp_extract(line, '^.{{16}}(\S+)', 1), date_trunc('month', strptime('2024 ' || line[1:15], '%Y %b %d %H:%M:%S'))::DATE,
                    count(*) FROM {DUCK_LINES} GROUP BY 1, 2 ORDER BY 1, 2""",
        count_syslog, form="syslog",
        clickhouse=f"""SELECT extract(line, '^.{{16}}([^ ]+)') AS host,
                              toStartOfMonth(parseDateTime('2024 ' || left(line, 15), '%Y %b %d %H:%i:%S', 'UTC')) AS month, count(*)
                       FROM {CLICK_LINES} GROUP BY host, month ORDER BY host, month"""),
}
