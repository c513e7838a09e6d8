"""Pretrained networks. Only `passages` and `windows` can be imported without the extra."""
