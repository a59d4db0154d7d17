# conda env create -f environment.yml && conda activate bayesgap
# The libraries come from the lock file, as with `make setup`: conda-forge has no Snakemake.
name: bayesgap
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
  - pip:
      - -r requirements.lock
      - -e .
