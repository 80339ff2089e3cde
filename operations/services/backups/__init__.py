"""
One archive that holds everything, and opens on either database and either storage.

archive    the zip, whose manifest has the digest of each entry
tables     rows as JSON, by the models as they were at the backup's migrations
saving     from one snapshot, while the server goes on
restoring  all of it or nothing
"""
