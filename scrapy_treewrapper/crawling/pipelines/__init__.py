"""Item pipelines. The add-on enables each one when its settings ask for it."""
