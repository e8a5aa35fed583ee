def median(values):
    ranked = sorted(values)
    mid = len(ranked) // 2
    return (ranked[mid] + ranked[-mid - 1]) / 2
