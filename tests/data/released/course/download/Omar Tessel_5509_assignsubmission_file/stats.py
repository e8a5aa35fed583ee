def median(values):
    items = sorted(values)
    centre = len(items) // 2
    return (items[centre] + items[-centre - 1]) / 2
