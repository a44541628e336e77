"""One reader for each kind of scan file. `terminal.capture.replay` chooses among them."""
