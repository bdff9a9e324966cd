"""Tables inside a text: `layout` finds them, and `columns` decides what each column holds."""
