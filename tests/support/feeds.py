"""Uses an exporter as Scrapy does, and reads its CSV back."""

import csv
import io

from itemadapter import ItemAdapter

from scrapy_treewrapper.crawling.exporters.base import Exporter
from scrapy_treewrapper.crawling.exporters.csv import CsvExporter
from scrapy_treewrapper.crawling.exporters.provenance import Provenance


def export(exporter_class, items, file=None, **options):
    """To our exporters, the items are records that a wrapper gave."""
    if issubclass(exporter_class, Exporter):
        options["provenance"] = Provenance()
        for item in items:
            options["provenance"].note(ItemAdapter(item))
    if exporter_class is CsvExporter:
        options["expects_ours"] = True
    file = io.BytesIO() if file is None else file
    exporter = exporter_class(file, **options)
    exporter.start_exporting()
    for item in items:
        exporter.export_item(item)
    exporter.finish_exporting()
    return file.getvalue() if isinstance(file, io.BytesIO) else None


def table(data, encoding="utf-8", **dialect):
    return list(csv.reader(io.StringIO(data.decode(encoding), newline=""), **dialect))
