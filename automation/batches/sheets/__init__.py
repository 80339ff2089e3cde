"""
A CSV or XLSX file as the person sees it in their spreadsheet.

cells      what both kinds of file are read into
tables     the header and the rows below it, of either kind of file
workbooks  the cells of an XLSX
odd_rows   the rows that are no records: units under the header, a total at the foot
formats    a number or a text as its cell shows it
moments    a date or a time as its cell shows it
codes      a format's sections, and the built-in formats of each language
prefixes   the language, calendar and numerals that a format names
"""
