def median(values):
    row = sorted(values)
    half = len(row) // 2
    return (row[half] + row[-half - 1]) / 2
