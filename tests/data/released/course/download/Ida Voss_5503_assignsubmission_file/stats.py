def median(values)
    return sorted(values)[1]
