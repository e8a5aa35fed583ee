"""Reading what students type by hand: header fields, numbered answers, the partners of a pair."""
