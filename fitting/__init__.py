"""Fits the weights in scrapy_treewrapper/weights.json. It is not a part of the installed package."""
