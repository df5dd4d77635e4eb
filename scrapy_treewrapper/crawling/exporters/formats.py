"""The feed formats that the add-on writes."""

LINES_FORMATS = ("jsonlines", "jsonl", "jl")
JSON_FORMATS = ("json", *LINES_FORMATS)
#: A second crawl cannot add to such a file.
CLOSED_FORMATS = ("json", "xml", "xlsx", "parquet")

_EXPORTERS = {
    "csv": "csv.CsvExporter",
    "xml": "xml.XmlExporter",
    "json": "json.JsonExporter",
    **dict.fromkeys(LINES_FORMATS, "json.JsonLinesExporter"),
    "xlsx": "xlsx.XlsxExporter",
    "sqlite": "sqlite.SqliteExporter",
    "parquet": "parquet.ParquetExporter",
}
EXPORTERS = {name: f"{__package__}.{path}" for name, path in _EXPORTERS.items()}
