"""Tables as people save them: CSV, XLSX or a plain list. Bytes in, rows out, and no files."""
