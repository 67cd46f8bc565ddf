"""Corpus jobs whose files go through pyarrow: what Parquet on one machine and Spark share."""
