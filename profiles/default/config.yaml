# Snakemake reads this profile on its own.

# The workflow takes a lock that ends with its process, so a killed run needs no --unlock.
nolock: true
rerun-incomplete: true
# Settings and code are hashed into the paths of files, so Snakemake need not track them.
rerun-triggers: [mtime]
show-failed-logs: true
quiet: [host, reason]
