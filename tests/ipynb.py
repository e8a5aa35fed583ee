"""Write notebooks for tests. All of these samples are model-written."""

import json


class Markdown(str):
    pass


def notebook(*cells, outputs=(), **top):
    """As Jupyter saves one. The outputs go to every code cell."""
    stored = [
        {"cell_type": "markdown", "metadata": {}, "source": cell.splitlines(keepends=True)}
        if isinstance(cell, Markdown)
        else {
            "cell_type": "code",
            "execution_count": None,
            "metadata": {},
            "outputs": list(outputs),
            "source": cell.splitlines(keepends=True),
        }
        for cell in cells
    ]
    whole = {"cells": stored, "metadata": {}, "nbformat": 4, "nbformat_minor": 4} | top
    return json.dumps(whole, indent=1).encode()


def printed(text):
    return {"output_type": "stream", "name": "stdout", "text": [text]}
