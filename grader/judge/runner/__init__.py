"""One run of pytest over a criterion's suites, in the judge (`split`) or the sandbox (`shared`)."""
