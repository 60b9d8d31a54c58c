"""Everyday jobs, each written the obvious way, on the inputs of the main workloads."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import polars as pl

from clickhouse_dialect import respell_for_clickhouse
from workloads import CUSTOMERS, DB_BENCHMARK, ORDERS, REVIEWS, WORKLOADS, Workload, click_table, duck_table

SCHEMAS: dict[str, dict[str, Any]] = {"orders": ORDERS, "customers": CUSTOMERS, "db_benchmark": DB_BENCHMARK, "reviews": REVIEWS}


def make_job(name: str, tables: list[str], sql: str, query: Callable[..., pl.LazyFrame], **options: Any) -> Workload:  # noqa: ANN401
    """`sql` names each table in braces, and `query` takes a frame for each."""

    def bind_tables(read_table: Callable[..., str]) -> str:
        return sql.format(**{table: f"{read_table(SCHEMAS[table], f'$in{i}')} AS {table}" for i, table in enumerate(tables)})

    def scan_tables(*paths: str) -> pl.LazyFrame:
        return query(*(pl.scan_csv(path, schema=SCHEMAS[table]) for table, path in zip(tables, paths, strict=True)))

    return Workload(["benchmarks/everyday", name], tables, bind_tables(duck_table), scan_tables,
                    clickhouse=respell_for_clickhouse(bind_tables(click_table)), **options)


cents, order_id = pl.col("cents"), pl.col("order_id")
COMPRESSED = replace(WORKLOADS["q1"], command=["benchmarks/everyday", "compressed"])

EVERYDAY = {
    "top_n": make_job("top_n", ["orders"], "SELECT * FROM {orders} ORDER BY cents DESC, order_id LIMIT 10",
                      lambda orders: orders.sort("cents", "order_id", descending=[True, False]).head(10)),
    "late_limit": make_job("late_limit", ["orders"], "SELECT * FROM {orders} WHERE cents = 7777 LIMIT 1000000",
                           lambda orders: orders.filter(cents == 7777).head(1_000_000), is_ordered=False),
    "global_distinct": make_job("global_distinct", ["orders"], "SELECT count(DISTINCT customer_id) FROM {orders}",
                                lambda orders: orders.select(pl.n_unique("customer_id"))),
    "global_median": make_job("global_median", ["db_benchmark"], "SELECT median(v3) FROM {db_benchmark}",
                              lambda rows: rows.select(pl.median("v3")), float_columns=(0,)),
    "global_window": make_job(
        "global_window", ["orders"],
        "SELECT order_id, sum(cents) OVER (ORDER BY order_id ROWS UNBOUNDED PRECEDING) FROM {orders} ORDER BY order_id",
        lambda orders: orders.sort("order_id").select(order_id, cents.cum_sum())),
    "large_right": make_job(
        "large_right", ["orders", "customers"],
        """SELECT country, count(*), sum(cents) FROM {customers} JOIN {orders} USING (customer_id)
           WHERE name < 'c' GROUP BY country ORDER BY country""",
        lambda orders, customers: customers.filter(pl.col("name") < "c").join(orders, on="customer_id")
        .group_by("country").agg(pl.len(), cents.sum()).sort("country")),
    "late_filter": make_job(
        "late_filter", ["orders", "customers"],
        "SELECT customer_id, order_id, cents, name FROM {orders} JOIN {customers} USING (customer_id) WHERE cents > 9990",
        lambda orders, customers: orders.join(customers, on="customer_id").filter(cents > 9990)
        .select("customer_id", "order_id", "cents", "name"), is_ordered=False),
    "gzip": replace(COMPRESSED, form="gz"),
    "zstd": replace(COMPRESSED, form="zst"),
    "json": Workload(
        ["benchmarks/everyday", "json"], ["reviews"],
        """SELECT product, count(*), sum(stars) FROM read_ndjson($in0, columns={product: 'VARCHAR', stars: 'INTEGER'})
           GROUP BY product ORDER BY product""",
        lambda path: pl.scan_ndjson(path, schema={name: REVIEWS[name] for name in ("product", "stars")})
        .group_by("product").agg(pl.len(), pl.sum("stars")).sort("product"),
        clickhouse="""SELECT product, count(*), sum(stars) FROM file($in0, JSONEachRow, 'product String, stars Int32')
                      GROUP BY product ORDER BY product""", form="jsonl"),
    "latest_order": make_job(
        "latest_order", ["orders"],
        "SELECT max(order_id) AS latest, customer_id, arg_max(cents, order_id) FROM {orders} GROUP BY customer_id ORDER BY customer_id",
        lambda orders: orders.group_by("customer_id").agg(order_id.max(), cents.max_by(order_id))
        .sort("customer_id").select("order_id", "customer_id", "cents")),
    "above_average": make_job(
        "above_average", ["orders"], "SELECT count(*), sum(cents) FROM {orders} WHERE cents > (SELECT avg(cents) FROM {orders})",
        lambda orders: orders.filter(cents > cents.mean()).select(pl.len(), cents.sum())),
    "small_customers": make_job(
        "small_customers", ["orders", "customers"],
        """SELECT country, count(*) FROM {customers} WHERE customer_id NOT IN (SELECT customer_id FROM {orders} WHERE cents > 9000)
           GROUP BY country ORDER BY country""",
        lambda orders, customers: customers.join(orders.filter(cents > 9000), on="customer_id", how="anti")
        .group_by("country").len().sort("country")),
    "monthly_rating": make_job(
        "monthly_rating", ["reviews"],
        "SELECT date_trunc('month', day)::DATE AS month, count(*), avg(stars) FROM {reviews} GROUP BY month ORDER BY month",
        lambda reviews: reviews.group_by(pl.col("day").dt.month_start()).agg(pl.len(), pl.mean("stars")).sort("day"), float_columns=(2,)),
    "text_search": make_job(
        "text_search", ["reviews"], "SELECT day, count(*) FROM {reviews} WHERE text LIKE '%qas%' AND stars = 5 GROUP BY day ORDER BY day",
        lambda reviews: reviews.filter(pl.col("text").str.contains("qas", literal=True) & (pl.col("stars") == 5))
        .group_by("day").len().sort("day")),
    "histogram": make_job(
        "histogram", ["orders"], "SELECT floor(cents / 100)::BIGINT AS bucket, count(*) FROM {orders} GROUP BY bucket ORDER BY bucket",
        lambda orders: orders.group_by(cents // 100).len().sort("cents")),
    "best_customers": make_job(
        "best_customers", ["orders"],
        "SELECT customer_id, sum(cents) AS total FROM {orders} GROUP BY customer_id ORDER BY total DESC, customer_id LIMIT 100",
        lambda orders: orders.group_by("customer_id").agg(cents.sum()).sort("cents", "customer_id", descending=[True, False]).head(100)),
    "distinct_rows": make_job(
        "distinct_rows", ["db_benchmark"], "SELECT DISTINCT id1, id4, id5 FROM {db_benchmark} ORDER BY id1, id4, id5",
        lambda rows: rows.select("id1", "id4", "id5").unique().sort("id1", "id4", "id5")),
    "sort_by_name": make_job("sort_by_name", ["customers"], "SELECT * FROM {customers} ORDER BY name, customer_id",
                             lambda customers: customers.sort("name", "customer_id")),
    "distinct_per_group": make_job(
        "distinct_per_group", ["db_benchmark"], "SELECT id1, count(DISTINCT id6) FROM {db_benchmark} GROUP BY id1 ORDER BY id1",
        lambda rows: rows.group_by("id1").agg(pl.n_unique("id6")).sort("id1")),
}
