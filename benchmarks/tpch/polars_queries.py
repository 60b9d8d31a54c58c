"""The TPC-H queries in Polars, with the join order of queries.cpp. Amounts are doubles, since Polars rounds a product of decimals."""

from datetime import date
from pathlib import Path

import polars as pl
from polars import LazyFrame
from polars import col as c

from tpch.tables import get_schema

TYPES = {"BIGINT": pl.Int64, "INTEGER": pl.Int32, "DATE": pl.Date, "DECIMAL(15, 2)": pl.Float64, "VARCHAR": pl.String}
REVENUE = (c.l_extendedprice * (1 - c.l_discount)).alias("revenue")
IS_LATE = c.l_commitdate < c.l_receiptdate


class Database:
    """Each attribute is a scan of the table of that name."""

    def __init__(self, directory: Path) -> None:
        self.directory = directory

    def __getattr__(self, table: str) -> LazyFrame:
        if self.directory.suffix == ".parquet":
            return pl.scan_parquet(self.directory / f"{table}.parquet").with_columns(pl.selectors.decimal().cast(pl.Float64))
        return pl.scan_csv(self.directory / f"{table}.csv", schema={name: TYPES[kind] for name, kind in get_schema(table).items()})


def join_chain(left: LazyFrame, *joins: tuple[str, LazyFrame, str]) -> LazyFrame:
    """Each join has the left keys, the right side and its keys."""
    for left_keys, right, right_keys in joins:
        left = left.join(right, left_on=left_keys.split(), right_on=right_keys.split())
    return left


def is_within(column: pl.Expr, start: date, end: date) -> pl.Expr:
    return column.is_between(start, end, closed="left")


def select_nations(db: Database, region: str) -> LazyFrame:
    return join_chain(db.nation, ("n_regionkey", db.region.filter(c.r_name == region), "r_regionkey"))


def select_suppliers(db: Database, nations: LazyFrame) -> LazyFrame:
    return join_chain(db.supplier, ("s_nationkey", nations, "n_nationkey"))


def q1(db: Database) -> LazyFrame:
    keys = ["l_returnflag", "l_linestatus"]
    return (db.lineitem.filter(c.l_shipdate <= date(1998, 9, 2)).group_by(keys)
            .agg(c.l_quantity.sum(), c.l_extendedprice.sum(), REVENUE.sum(), (REVENUE * (1 + c.l_tax)).sum().alias("charge"),
                 c("l_quantity", "l_extendedprice", "l_discount").mean().name.suffix("_mean"), pl.len()).sort(keys))


def q2(db: Database) -> LazyFrame:
    parts = db.part.filter(c.p_size == 15, c.p_type.str.ends_with("BRASS"))
    suppliers = select_suppliers(db, select_nations(db, "EUROPE"))
    return (join_chain(db.partsupp, ("ps_partkey", parts, "p_partkey"), ("ps_suppkey", suppliers, "s_suppkey"))
            .filter(c.ps_supplycost == c.ps_supplycost.min().over("ps_partkey"))
            .select("s_acctbal", "s_name", "n_name", "ps_partkey", "p_mfgr", "s_address", "s_phone", "s_comment")
            .sort(-c.s_acctbal, "n_name", "s_name", "ps_partkey").head(100))


def q3(db: Database) -> LazyFrame:
    day = date(1995, 3, 15)
    orders = join_chain(db.orders.filter(c.o_orderdate < day), ("o_custkey", db.customer.filter(c.c_mktsegment == "BUILDING"), "c_custkey"))
    return (join_chain(db.lineitem.filter(c.l_shipdate > day), ("l_orderkey", orders, "o_orderkey"))
            .group_by("l_orderkey", "o_orderdate", "o_shippriority").agg(REVENUE.sum())
            .select("l_orderkey", "revenue", "o_orderdate", "o_shippriority").sort(-c.revenue, "o_orderdate", "l_orderkey").head(10))


def q4(db: Database) -> LazyFrame:
    return (db.orders.filter(is_within(c.o_orderdate, date(1993, 7, 1), date(1993, 10, 1)))
            .join(db.lineitem.filter(IS_LATE), left_on="o_orderkey", right_on="l_orderkey", how="semi")
            .group_by("o_orderpriority").len().sort("o_orderpriority"))


def q5(db: Database) -> LazyFrame:
    customers = join_chain(db.customer, ("c_nationkey", select_nations(db, "ASIA"), "n_nationkey"))
    orders = join_chain(db.orders.filter(is_within(c.o_orderdate, date(1994, 1, 1), date(1995, 1, 1))), ("o_custkey", customers, "c_custkey"))
    return (join_chain(db.lineitem, ("l_orderkey", orders, "o_orderkey"), ("l_suppkey c_nationkey", db.supplier, "s_suppkey s_nationkey"))
            .group_by("n_name").agg(REVENUE.sum()).sort(-c.revenue))


def q6(db: Database) -> LazyFrame:
    return (db.lineitem.filter(is_within(c.l_shipdate, date(1994, 1, 1), date(1995, 1, 1)), c.l_discount.is_between(0.05, 0.07), c.l_quantity < 24)
            .select((c.l_extendedprice * c.l_discount).sum()))


def q7(db: Database) -> LazyFrame:
    nations = db.nation.filter(c.n_name.is_in(["FRANCE", "GERMANY"]))
    customers = join_chain(db.customer, ("c_nationkey", nations, "n_nationkey")).select("c_custkey", c_nation="n_name")
    orders = join_chain(db.orders, ("o_custkey", customers, "c_custkey"))
    return (join_chain(db.lineitem.filter(is_within(c.l_shipdate, date(1995, 1, 1), date(1997, 1, 1))),
                       ("l_suppkey", select_suppliers(db, nations), "s_suppkey"), ("l_orderkey", orders, "o_orderkey"))
            .filter(c.n_name != c.c_nation).group_by("n_name", "c_nation", c.l_shipdate.dt.year()).agg(REVENUE.sum())
            .sort("n_name", "c_nation", "l_shipdate"))


def q8(db: Database) -> LazyFrame:
    customers = join_chain(db.customer, ("c_nationkey", select_nations(db, "AMERICA"), "n_nationkey")).select("c_custkey")
    orders = join_chain(db.orders.filter(is_within(c.o_orderdate, date(1995, 1, 1), date(1997, 1, 1))), ("o_custkey", customers, "c_custkey"))
    return (join_chain(db.lineitem, ("l_partkey", db.part.filter(c.p_type == "ECONOMY ANODIZED STEEL"), "p_partkey"),
                       ("l_orderkey", orders, "o_orderkey"), ("l_suppkey", select_suppliers(db, db.nation), "s_suppkey"))
            .group_by(c.o_orderdate.dt.year()).agg((REVENUE * (c.n_name == "BRAZIL")).sum() / REVENUE.sum()).sort("o_orderdate"))


def q9(db: Database) -> LazyFrame:
    supplies = join_chain(db.partsupp, ("ps_partkey", db.part.filter(c.p_name.str.contains("green", literal=True)), "p_partkey"),
                          ("ps_suppkey", select_suppliers(db, db.nation), "s_suppkey"))
    return (join_chain(db.lineitem, ("l_partkey l_suppkey", supplies, "ps_partkey ps_suppkey"), ("l_orderkey", db.orders, "o_orderkey"))
            .group_by("n_name", c.o_orderdate.dt.year()).agg((REVENUE - c.ps_supplycost * c.l_quantity).sum())
            .sort("n_name", -c.o_orderdate))


def q10(db: Database) -> LazyFrame:
    orders = db.orders.filter(is_within(c.o_orderdate, date(1993, 10, 1), date(1994, 1, 1)))
    losses = join_chain(db.lineitem.filter(c.l_returnflag == "R"), ("l_orderkey", orders, "o_orderkey")).group_by("o_custkey").agg(REVENUE.sum())
    return (join_chain(db.customer, ("c_custkey", losses, "o_custkey"), ("c_nationkey", db.nation, "n_nationkey"))
            .select("c_custkey", "c_name", "revenue", "c_acctbal", "n_name", "c_address", "c_phone", "c_comment")
            .sort(-c.revenue, "c_custkey").head(20))


def q11(db: Database) -> LazyFrame:
    return (join_chain(db.partsupp, ("ps_suppkey", select_suppliers(db, db.nation.filter(c.n_name == "GERMANY")), "s_suppkey"))
            .group_by("ps_partkey").agg(value=(c.ps_supplycost * c.ps_availqty).sum())
            .filter(c.value > c.value.sum() * 0.0001).sort(-c.value.round(2), "ps_partkey"))


def q12(db: Database) -> LazyFrame:
    is_urgent = c.o_orderpriority.is_in(["1-URGENT", "2-HIGH"])
    late = db.lineitem.filter(c.l_shipmode.is_in(["MAIL", "SHIP"]), IS_LATE, c.l_shipdate < c.l_commitdate,
                              is_within(c.l_receiptdate, date(1994, 1, 1), date(1995, 1, 1)))
    return (join_chain(db.orders, ("o_orderkey", late, "l_orderkey"))
            .group_by("l_shipmode").agg(high=is_urgent.sum(), low=(~is_urgent).sum()).sort("l_shipmode"))


def q13(db: Database) -> LazyFrame:
    counts = db.orders.filter(~c.o_comment.str.contains("special.*requests")).group_by("o_custkey").len("c_count")
    return (db.customer.join(counts, left_on="c_custkey", right_on="o_custkey", how="left")
            .group_by(c.c_count.fill_null(0)).len().sort("len", "c_count", descending=True))


def q14(db: Database) -> LazyFrame:
    return (join_chain(db.lineitem.filter(is_within(c.l_shipdate, date(1995, 9, 1), date(1995, 10, 1))), ("l_partkey", db.part, "p_partkey"))
            .select(100 * (REVENUE * c.p_type.str.starts_with("PROMO")).sum() / REVENUE.sum()))


def q15(db: Database) -> LazyFrame:
    best = (db.lineitem.filter(is_within(c.l_shipdate, date(1996, 1, 1), date(1996, 4, 1)))
            .group_by("l_suppkey").agg(REVENUE.sum()).filter(c.revenue == c.revenue.max()))
    return (join_chain(db.supplier, ("s_suppkey", best, "l_suppkey"))
            .select("s_suppkey", "s_name", "s_address", "s_phone", "revenue").sort("s_suppkey"))


def q16(db: Database) -> LazyFrame:
    keys = ["p_brand", "p_type", "p_size"]
    parts = db.part.filter(c.p_brand != "Brand#45", ~c.p_type.str.starts_with("MEDIUM POLISHED"), c.p_size.is_in([49, 14, 23, 45, 19, 3, 36, 9]))
    complaints = db.supplier.filter(c.s_comment.str.contains("Customer.*Complaints"))
    return (join_chain(db.partsupp, ("ps_partkey", parts, "p_partkey")).join(complaints, left_on="ps_suppkey", right_on="s_suppkey", how="anti")
            .group_by(keys).agg(c.ps_suppkey.n_unique()).sort("ps_suppkey", *keys, descending=[True, False, False, False]))


def q17(db: Database) -> LazyFrame:
    return (join_chain(db.lineitem, ("l_partkey", db.part.filter(c.p_brand == "Brand#23", c.p_container == "MED BOX"), "p_partkey"))
            .filter(c.l_quantity < 0.2 * c.l_quantity.mean().over("l_partkey")).select(c.l_extendedprice.sum() / 7))


def q18(db: Database) -> LazyFrame:
    large = db.lineitem.group_by("l_orderkey").agg(c.l_quantity.sum()).filter(c.l_quantity > 300)
    return (join_chain(db.customer, ("c_custkey", join_chain(db.orders, ("o_orderkey", large, "l_orderkey")), "o_custkey"))
            .select("c_name", "c_custkey", "o_orderkey", "o_orderdate", "o_totalprice", "l_quantity")
            .sort(-c.o_totalprice, "o_orderdate", "c_custkey").head(100))


def q19(db: Database) -> LazyFrame:
    def is_offer(brand: str, min_quantity: int, max_size: int, *containers: str) -> pl.Expr:
        return ((c.p_brand == brand) & c.p_container.is_in(containers)
                & c.l_quantity.is_between(min_quantity, min_quantity + 10) & c.p_size.is_between(1, max_size))

    shipped = db.lineitem.filter(c.l_shipmode.is_in(["AIR", "AIR REG"]), c.l_shipinstruct == "DELIVER IN PERSON")
    return (join_chain(shipped, ("l_partkey", db.part, "p_partkey"))
            .filter(is_offer("Brand#12", 1, 5, "SM CASE", "SM BOX", "SM PACK", "SM PKG")
                    | is_offer("Brand#23", 10, 10, "MED BAG", "MED BOX", "MED PKG", "MED PACK")
                    | is_offer("Brand#34", 20, 15, "LG CASE", "LG BOX", "LG PACK", "LG PKG")).select(REVENUE.sum()))


def q20(db: Database) -> LazyFrame:
    shipped = (join_chain(db.lineitem.filter(is_within(c.l_shipdate, date(1994, 1, 1), date(1995, 1, 1))),
                          ("l_partkey", db.part.filter(c.p_name.str.starts_with("forest")), "p_partkey"))
               .group_by("l_partkey", "l_suppkey").agg(c.l_quantity.sum()))
    excess = join_chain(db.partsupp, ("ps_partkey ps_suppkey", shipped, "l_partkey l_suppkey")).filter(c.ps_availqty > 0.5 * c.l_quantity)
    return (select_suppliers(db, db.nation.filter(c.n_name == "CANADA")).join(excess, left_on="s_suppkey", right_on="ps_suppkey", how="semi")
            .select("s_name", "s_address").sort("s_name"))


def q21(db: Database) -> LazyFrame:
    late_supplier = pl.when(IS_LATE).then(c.l_suppkey)
    orders = (db.lineitem.group_by("l_orderkey")
              .agg(is_shared=c.l_suppkey.min() != c.l_suppkey.max(), has_one_late=late_supplier.min() == late_supplier.max())
              .filter("is_shared", "has_one_late"))
    return (join_chain(db.lineitem.filter(IS_LATE), ("l_suppkey", select_suppliers(db, db.nation.filter(c.n_name == "SAUDI ARABIA")), "s_suppkey"),
                       ("l_orderkey", db.orders.filter(c.o_orderstatus == "F"), "o_orderkey"), ("l_orderkey", orders, "l_orderkey"))
            .group_by("s_name").len().sort("len", "s_name", descending=[True, False]).head(100))


def q22(db: Database) -> LazyFrame:
    return (db.customer.with_columns(code=c.c_phone.str.slice(0, 2)).filter(c.code.is_in(["13", "31", "23", "29", "30", "18", "17"]))
            .filter(c.c_acctbal > c.c_acctbal.filter(c.c_acctbal > 0).mean())
            .join(db.orders, left_on="c_custkey", right_on="o_custkey", how="anti")
            .group_by("code").agg(pl.len(), c.c_acctbal.sum()).sort("code"))
