from terminal.jit import kernel

__all__ = ["kernel"]
