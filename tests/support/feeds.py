"""Uses an exporter as Scrapy does, and reads its CSV back."""

import csv
import io


def export(exporter_class, items, file=None, **options):
    file = io.BytesIO() if file is None else file
    exporter = exporter_class(file, **options)
    exporter.start_exporting()
    for item in items:
        exporter.export_item(item)
    exporter.finish_exporting()
    return file.getvalue() if isinstance(file, io.BytesIO) else None


def table(data, encoding="utf-8", **dialect):
    return list(csv.reader(io.StringIO(data.decode(encoding), newline=""), **dialect))
