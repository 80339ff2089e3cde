"""
A CSV or XLSX file as the person sees it in their spreadsheet.

cells      what both kinds of file are read into
tables     the header and the rows below it, of either kind of file
workbooks  the cells of an XLSX
formats    a number or a date as its cell shows it
"""
