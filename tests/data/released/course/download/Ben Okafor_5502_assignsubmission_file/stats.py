def median(values):
    m=len(values) // 2
    return (values[m] + values[-m - 1]) / 2
