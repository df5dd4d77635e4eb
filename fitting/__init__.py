"""Fits the weights in scrapy_treewrapper/judgement/. It is not a part of the installed package."""
